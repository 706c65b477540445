package suitescope.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import suitescope.jdk.DontInline;
import suitescope.numbers.Ending;
import suitescope.numbers.Reach;

/** JUnit 4's events, from {@code RunNotifier} and the runners. */
final class JUnit4 {
    // The keys of scopes.
    private static final Object CLASS = new Object();
    private static final Object INSTANCE = new Object();
    private static final Object RUNNER = new Object();

    private static final Getter DISPLAY_NAME = Getter.ofString("getDisplayName");
    private static final Getter CHILDREN = new Getter("getChildren", "Ljava/util/ArrayList;");
    private static final Getter DESCRIPTION = new Getter("getDescription", "Lorg/junit/runner/Description;");
    private static final Getter EXCEPTION = Getter.ofThrowable("getException");
    private static final Getter TEST_CLASS = new Getter("getTestClass", "Lorg/junit/runners/model/TestClass;");
    private static final Getter CLASS_NAME = Getter.ofString("getName");
    /** How often each class has begun to run. */
    private static final Map<String, Integer> ROUNDS = new HashMap<>();

    private JUnit4() {}

    @DontInline
    static void testBegins(Object notifier, Object description) {
        if (!Tests.isNested(notifier)) {
            Tests.start(notifier, description, nameOf(description));
        }
    }

    static void testFails(Object notifier, Object failure) {
        failed(notifier, DESCRIPTION.of(failure), (Throwable) EXCEPTION.of(failure));
    }

    static void assumptionFails(Object notifier, Object failure) {
        failed(notifier, DESCRIPTION.of(failure), null);
    }

    static void testIsIgnored(Object notifier, Object description) {
        failed(notifier, description, null);
    }

    @DontInline
    static void testEnds(Object notifier, Object description) {
        Scope test = Scopes.findTest(notifier, description, true);
        if (test != null) {
            Tests.finish(test, Ending.DONE);
        }
    }

    static void classBegins(Object runner, Object notifier) {
        String className = CLASS_NAME.textOf(TEST_CLASS.of(runner));
        boolean isNested = Tests.isNested(notifier);
        // A parameterized class has a runner for each row, inside its own.
        Scope outer = Scopes.find(CLASS);
        if (!isNested && (outer == null || !outer.className.equals(className))) {
            synchronized (ROUNDS) {
                ROUNDS.put(className, ROUNDS.getOrDefault(className, 0) + 1);
            }
        }
        Tests.enterExecution(isNested ? Scope.NESTED : Scope.FIXTURE, className, CLASS);
    }

    static void classEnds() {
        Tests.leaveExecution(CLASS);
    }

    static void instanceBegins() {
        Tests.enterInstance(Tests.isNested(null), INSTANCE);
    }

    static void instanceEnds() {
        Tests.leaveInstance(INSTANCE);
    }

    /** Building a runner calls the class's suppliers of parameters. */
    static void runnerBegins(Object testClass) {
        Tests.enter(Tests.isNested(null) ? Scope.NESTED : Scope.FIXTURE, ((Class<?>) testClass).getName(), RUNNER);
    }

    static void runnerEnds() {
        Scopes.leave(RUNNER);
    }

    /** Reads "method(class)", as the earliest versions have no getters for the two. */
    @DontInline
    private static Name nameOf(Object description) {
        String text = DISPLAY_NAME.textOf(description);
        int open = text.endsWith(")") ? text.lastIndexOf('(') : -1;
        Name name = open < 0 ? new Name(text, "")
                : new Name(text.substring(open + 1, text.length() - 1), text.substring(0, open));
        synchronized (ROUNDS) {
            name.round = ROUNDS.getOrDefault(name.className, 0);
        }
        return name;
    }

    /** Without {@code thrown}, what is described was skipped. */
    private static void failed(Object notifier, Object description, Throwable thrown) {
        Scope test = Scopes.findTest(notifier, description, true);
        if (test != null && thrown != null) {
            Tests.fail(test, thrown);
        } else if (test != null) {
            test.skipped = true;
        } else if (!Tests.isNested(notifier) && !JUnit3.hasRecorded(thrown)) {
            List<Name> tests = new ArrayList<>();
            findTests(description, tests, thrown);
            // The runner of one row of a parameterized class is named after the row.
            Name name = nameOf(description);
            boolean isRow = name.className.startsWith("[") && !tests.isEmpty();
            Tests.group(isRow ? tests.get(0).className : name.className, tests, thrown);
        }
    }

    /** Adds the tests below a description. A class that does not list its tests is recorded as a group of its own. */
    private static void findTests(Object description, List<Name> found, Throwable thrown) {
        List<?> children = (List<?>) CHILDREN.of(description);
        Name name = nameOf(description);
        if (children.isEmpty() && name.method.isEmpty()) {
            Tests.group(name.className, Reach.WHOLE_CLASS, thrown);
        } else if (children.isEmpty()) {
            found.add(name);
        }
        for (Object child : children) {
            findTests(child, found, thrown);
        }
    }
}
