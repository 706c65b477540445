package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class TillTest {
    private final Till till = new Till();

    @Test
    public void addsUp() {
        till.add(5, 3);
        assertEquals("15 ¢", till.total());
    }

    @Test
    public void refundsACrème() {
        till.add(-5, 1);
        assertEquals("-5 ¢", till.total());
    }
}
