package sample;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class PriceTest {
    @Test
    public void prints() {
        assertEquals("5 EUR", new Price(5).toString());
    }
}
