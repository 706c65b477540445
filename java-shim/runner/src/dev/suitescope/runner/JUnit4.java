package dev.suitescope.runner;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.runner.Description;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs a class on JUnit 4, with whichever runner it asks for. */
final class JUnit4 extends Filter {
    private final String host;
    private final Selection selection;
    private final Set<String> seen = new HashSet<>();
    private final Set<String> repeated = new HashSet<>();
    private final Set<Description> unwanted = new HashSet<>();

    private JUnit4(String host, Selection selection) {
        this.host = host;
        this.selection = selection;
    }

    static void run(Class<?> type, Selection selection) {
        run(type.getName(), type, selection);
    }

    static void run(String host, Class<?> type, Selection selection) {
        prepare(host, type, selection).run();
    }

    /** What it gives can be run again, if the class's runner keeps no state. */
    static Runnable prepare(String host, Class<?> type, Selection selection) {
        Class<?> requests = Reflect.type("org.junit.runner.Request");
        String factory = Reflect.has(requests, "classWithoutSuiteMethod") ? "classWithoutSuiteMethod" : "aClass";
        Object runner = Reflect.call(Reflect.callStatic(requests, factory, type), "getRunner");
        JUnit4 filter = new JUnit4(host, selection);
        if (!filter.plan((Description) Reflect.call(runner, "getDescription"), Categories.NONE)) {
            return () -> {};
        }
        if (!filter.unwanted.isEmpty()) {
            filter.apply(runner);
        }
        if (selection.order.isGiven()) {
            Comparator<Description> byRank = Comparator.comparingInt(group -> selection.order.rankOf(testsIn(group)));
            Reflect.call(Reflect.create(Reflect.type("org.junit.runner.manipulation.Sorter"), byRank), "apply", runner);
        }
        Object core = Reflect.create(Reflect.type("org.junit.runner.JUnitCore"));
        Reflect.call(core, "addListener", filter.new Listener());
        return () -> Reflect.call(core, "run", runner);
    }

    private static Stream<TestName> testsIn(Description description) {
        if (description.getChildren().isEmpty()) {
            return Stream.of(TestName.described(description.getDisplayName()));
        }
        return description.getChildren().stream().flatMap(JUnit4::testsIn);
    }

    @Override
    public boolean shouldRun(Description description) {
        return !unwanted.contains(description);
    }

    @Override
    public String describe() {
        return "the tests that suitescope selected";
    }

    /** Notes what to leave out, and says whether anything is left. */
    private boolean plan(Description description, Categories outer) {
        Categories categories = selection.filtersTags() ? outer.and(description.getAnnotations()) : outer;
        boolean wanted = false;
        for (Description child : description.getChildren()) {
            wanted |= plan(child, categories);
        }
        if (description.getChildren().isEmpty()) {
            TestName test = TestName.described(description.getDisplayName());
            boolean isStandIn = test.method.equals("initializationError");
            wanted = isStandIn ? selection.wants(host, new TestName(test.type, "", "")) || test.type.startsWith("org.junit.")
                    : selection.wants(host, test) && selection.wantsCategories(categories);
            if (!seen.add(test.key())) {
                repeated.add(test.key());
            }
        }
        // Two groups of cases can be equal, as both are called "[0]": one that is wanted must not be lost to the other.
        if (!wanted && !description.getDisplayName().startsWith("[")) {
            unwanted.add(description);
        }
        return wanted;
    }

    private final class Listener extends RunListener {
        /** The running tests, each with its first failure so far. A runner may run several at once. */
        private final Map<Description, Throwable> running = new HashMap<>();
        private final Set<Description> givenUp = new HashSet<>();

        @Override
        public void testSuiteStarted(Description description) {
            if (isClass(description)) {
                Events.enter(description.getDisplayName());
            }
        }

        @Override
        public void testSuiteFinished(Description description) {
            if (isClass(description)) {
                Events.end();
            }
        }

        @Override
        public void testStarted(Description description) {
            TestName test = TestName.described(description.getDisplayName());
            Events.start(test, repeated.contains(test.key()));
            running.put(description, null);
        }

        @Override
        public void testFailure(Failure failure) {
            Description description = failure.getDescription();
            if (running.containsKey(description)) {
                running.putIfAbsent(description, failure.getException());
            } else {
                Events.classFailed(isClass(description) ? description.getDisplayName() : host, failure.getException());
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            if (running.containsKey(failure.getDescription())) {
                givenUp.add(failure.getDescription());
            } else {
                testIgnored(failure.getDescription());
            }
        }

        @Override
        public void testIgnored(Description description) {
            Events.ignored(TestName.described(description.getDisplayName()));
        }

        @Override
        public void testFinished(Description description) {
            Throwable failure = running.remove(description);
            boolean isSkipped = givenUp.remove(description);
            if (failure != null) {
                Events.failed(failure);
            } else if (isSkipped) {
                Events.skipped();
            } else {
                Events.passed();
            }
        }

        private boolean isClass(Description description) {
            return description.getDisplayName().chars().allMatch(c -> c == '.' || Character.isJavaIdentifierPart(c));
        }
    }
}
