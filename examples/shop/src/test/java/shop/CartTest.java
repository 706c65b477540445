package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class CartTest {
    @Test
    void startsEmpty() {
        assertTrue(new Cart().isEmpty());
    }

    @Test
    void countsItems() {
        Cart cart = new Cart();
        cart.add(new Product("tea", 350), 2);
        cart.add(new BulkProduct("egg", 30), 12);
        assertEquals(14, cart.items());
    }

    @Test
    void addsUpLines() {
        Cart cart = new Cart();
        cart.add(new Product("tea", 350), 2);
        cart.add(new BulkProduct("egg", 30), 12);
        assertEquals(1024, cart.subtotal());
    }

    @Test
    void totals() {
        Cart cart = new Cart();
        cart.add(new Product("tea", 350), 2);
        cart.add(new BulkProduct("egg", 30), 12);
        assertEquals(1424, cart.total("NL"));
    }

    @Test
    void shipsLargeOrdersForFree() {
        Cart cart = new Cart();
        cart.add(new Product("teapot", 5200), 1);
        assertEquals(5200, cart.total("JP"));
    }

    @Test
    void takingLeavesTheRest() {
        Stock stock = new Stock();
        stock.deliver("tea", 5);
        stock.take("tea", 2);
        assertEquals(3, stock.available("tea"));
    }
}
