package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class TillTest {
    private final Till till = new Till();

    @Test
    public void addsUp() {
        till.add(5, 3);
        assertEquals("15 c", till.total());
    }

    @Test
    public void startsEmpty() {
        assertEquals("nothing", till.total());
    }
}
