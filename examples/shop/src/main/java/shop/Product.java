package shop;

public class Product {
    private final String name;
    private final int cents;

    public Product(String name, int cents) {
        if (cents < 0) {
            throw new IllegalArgumentException("negative price for " + name);
        }
        this.name = name;
        this.cents = cents;
    }

    public String name() {
        return name;
    }

    public int priceOf(int quantity) {
        return quantity * unitPrice(quantity);
    }

    protected int unitPrice(int quantity) {
        return cents;
    }
}
