package shop;

public final class Shipping {
    private Shipping() {}

    public static int cost(String country, int subtotal) {
        if (isFree(subtotal)) {
            return 0;
        }
        switch (country) {
            case "NL":
                return 400;
            case "BE":
            case "DE":
                return 700;
            default:
                return 1500;
        }
    }

    public static boolean isFree(int subtotal) {
        return subtotal >= 5000;
    }
}
