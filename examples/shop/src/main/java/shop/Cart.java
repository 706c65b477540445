package shop;

import java.util.LinkedHashMap;
import java.util.Map;

public class Cart {
    private final Map<Product, Integer> quantities = new LinkedHashMap<>();

    public void add(Product product, int quantity) {
        quantities.merge(product, quantity, Integer::sum);
    }

    public boolean isEmpty() {
        return quantities.isEmpty();
    }

    public int items() {
        return quantities.values().stream().mapToInt(Integer::intValue).sum();
    }

    public int subtotal() {
        int cents = 0;
        for (Map.Entry<Product, Integer> line : quantities.entrySet()) {
            cents += line.getKey().priceOf(line.getValue());
        }
        return cents;
    }

    public int total(String country) {
        int subtotal = subtotal();
        return subtotal + Shipping.cost(country, subtotal);
    }
}
