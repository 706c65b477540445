package sample;

public final class Price {
    private final int cents;

    public Price(int cents) {
        this.cents = cents;
    }

    public Price times(int count) {
        return new Price(cents * count);
    }

    @Override
    public String toString() {
        return cents + " " + System.getProperty("sample.currency");
    }
}
