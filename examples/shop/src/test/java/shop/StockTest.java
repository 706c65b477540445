package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class StockTest {
    @Test
    void unknownProductIsNotAvailable() {
        assertEquals(0, new Stock().available("tea"));
    }

    @Test
    void unknownProductIsSoldOut() {
        assertEquals(0, new Stock().available("tea"));
    }

    @Test
    void deliveriesAddUp() {
        Stock stock = new Stock();
        stock.deliver("egg", 6);
        stock.deliver("egg", 6);
        stock.take("egg", 1);
        assertEquals(11, stock.available("egg"));
    }

    @Test
    void cannotTakeMoreThanThereIs() {
        assertThrows(IllegalStateException.class, () -> new Stock().take("tea", 1));
    }
}
