package shop;

public class Till {
    private int cents;

    public void add(int price, int count) {
        for (int i = 0; i < count; i++) {
            cents += price;
        }
    }

    public String total() {
        return cents > 0 ? cents + " c" : "nothing";
    }
}
