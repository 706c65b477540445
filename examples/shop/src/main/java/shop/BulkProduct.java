package shop;

/** A tenth cheaper by the dozen. */
public class BulkProduct extends Product {
    public BulkProduct(String name, int cents) {
        super(name, cents);
    }

    @Override
    protected int unitPrice(int quantity) {
        int full = super.unitPrice(quantity);
        return quantity >= 12 ? full * 9 / 10 : full;
    }
}
