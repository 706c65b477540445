package sample;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class PriceIT {
    @Test
    public void multiplies() {
        assertEquals("15 EUR", new Price(5).times(3).toString());
    }
}
