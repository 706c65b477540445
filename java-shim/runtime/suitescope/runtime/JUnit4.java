package suitescope.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import suitescope.jdk.DontInline;

/** JUnit 4's events, from {@code RunNotifier} and the runners. */
final class JUnit4 {
    private static final int TEST_BEGINS = 1;
    private static final int TEST_FAILS = 2;
    private static final int ASSUMPTION_FAILS = 3;
    private static final int TEST_ENDS = 4;
    private static final int IGNORED = 5;
    private static final int CLASS_BEGINS = 6;
    private static final int CLASS_ENDS = 7;
    private static final int INSTANCE_BEGINS = 8;
    private static final int INSTANCE_ENDS = 9;
    private static final int RUNNER_BEGINS = 10;
    private static final int RUNNER_ENDS = 11;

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
    static void on(int event, Object first, Object second) {
        switch (event) {
            case TEST_BEGINS:
                if (!Tests.isNested(first)) {
                    Tests.start(first, second, nameOf(second));
                }
                break;
            case TEST_FAILS:
                failed(first, DESCRIPTION.of(second), (Throwable) EXCEPTION.of(second));
                break;
            case ASSUMPTION_FAILS:
                failed(first, DESCRIPTION.of(second), null);
                break;
            case TEST_ENDS:
                Scope test = Scopes.findTest(first, second, true);
                if (test != null) {
                    Tests.finish(test, Tests.DONE);
                }
                break;
            case IGNORED:
                failed(first, second, null);
                break;
            case CLASS_BEGINS:
                classBegins(CLASS_NAME.textOf(TEST_CLASS.of(first)), second);
                break;
            case CLASS_ENDS:
                Tests.leaveRun(CLASS);
                break;
            case INSTANCE_BEGINS:
                Tests.enterInstance(Tests.isNested(null), INSTANCE);
                break;
            case INSTANCE_ENDS:
                Tests.leaveInstance(INSTANCE);
                break;
            case RUNNER_BEGINS:
                Tests.enter(Tests.isNested(null) ? Scope.NESTED : Scope.FIXTURE, ((Class<?>) first).getName(), RUNNER);
                break;
            case RUNNER_ENDS:
                Scopes.leave(RUNNER);
                break;
            default:
                throw new IllegalArgumentException();
        }
    }

    private static void classBegins(String className, Object notifier) {
        boolean isNested = Tests.isNested(notifier);
        // A parameterized class has a runner for each row, inside its own.
        Scope outer = Scopes.find(CLASS);
        if (!isNested && (outer == null || !outer.className.equals(className))) {
            synchronized (ROUNDS) {
                ROUNDS.put(className, ROUNDS.getOrDefault(className, 0) + 1);
            }
        }
        Tests.enterRun(isNested ? Scope.NESTED : Scope.FIXTURE, className, CLASS);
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

    private static void findTests(Object description, List<Name> found, Throwable thrown) {
        List<?> children = (List<?>) CHILDREN.of(description);
        Name name = nameOf(description);
        if (children.isEmpty() && name.method.isEmpty()) {
            Tests.group(name.className, Tests.WHOLE_CLASS, thrown);
        } else if (children.isEmpty()) {
            found.add(name);
        }
        for (Object child : children) {
            findTests(child, found, thrown);
        }
    }
}
