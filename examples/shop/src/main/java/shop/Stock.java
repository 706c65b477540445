package shop;

import java.util.HashMap;
import java.util.Map;

public class Stock {
    private final Map<String, Integer> onShelf = new HashMap<>();

    public void deliver(String name, int quantity) {
        onShelf.merge(name, quantity, Integer::sum);
    }

    public int available(String name) {
        return onShelf.getOrDefault(name, 0);
    }

    public boolean isSoldOut(String name) {
        return available(name) == 0;
    }

    public void take(String name, int quantity) {
        if (quantity > available(name)) {
            throw new IllegalStateException("only " + available(name) + " of " + name);
        }
        onShelf.put(name, available(name) - quantity);
    }
}
