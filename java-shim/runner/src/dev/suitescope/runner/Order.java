package dev.suitescope.runner;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The order in which suitescope wants tests to run. What it does not name comes last, as the framework has it. */
final class Order {
    private static final int UNNAMED = Integer.MAX_VALUE;

    private final Map<String, Integer> ranks = new HashMap<>();

    /** The names are classes and {@code class#method}s. */
    Order(List<String> names) {
        for (String name : names) {
            ranks.putIfAbsent(name, ranks.size());
        }
    }

    /** If not, the framework's own order is left untouched. */
    boolean isGiven() {
        return !ranks.isEmpty();
    }

    int rankOf(TestName test) {
        return ranks.getOrDefault(test.type + "#" + test.method, ranks.getOrDefault(test.type, UNNAMED));
    }

    /** A group runs when its first test is due. */
    int rankOf(Stream<TestName> group) {
        return group.mapToInt(this::rankOf).min().orElse(UNNAMED);
    }
}
