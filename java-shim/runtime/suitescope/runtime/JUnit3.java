package suitescope.runtime;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import suitescope.jdk.DontInline;

/** JUnit 3's events, from {@code TestResult}. */
final class JUnit3 {
    private static final int TEST_BEGINS = 1;
    private static final int TEST_FAILS = 2;
    private static final int TEST_ENDS = 3;
    private static final int SETUP_BEGINS = 4;
    private static final int SETUP_ENDS = 5;
    private static final int CREATION_BEGINS = 6;
    private static final int CREATION_FAILS = 7;
    private static final int CREATION_ENDS = 8;

    private static final Object SETUP = new Object();
    private static final Object CREATION = new Object();
    private static final Getter NAME = Getter.ofString("getName");
    private static final Getter DECORATED = new Getter("getTest", "Ljunit/framework/Test;");
    private static final Getter CHILDREN = new Getter("tests", "Ljava/util/Enumeration;");

    private static volatile WeakReference<Throwable> lastDecoratorFailure = new WeakReference<>(null);

    private JUnit3() {}

    /** JUnit 4 passes a decorator's failure on as that of a test named after the decorator. */
    static boolean hasRecorded(Throwable thrown) {
        return thrown != null && lastDecoratorFailure.get() == thrown;
    }

    @DontInline
    static void on(int event, Object first, Object second, Object third) {
        switch (event) {
            case TEST_BEGINS:
                // A facade is a JUnit 4 test, which its notifier announces.
                if (!Tests.isNested(first) && !Failures.isA(second, "junit.framework.JUnit4TestCaseFacade")) {
                    Tests.start(first, second, nameOf(second));
                }
                break;
            case TEST_FAILS:
                failed(first, second, (Throwable) third);
                break;
            case TEST_ENDS:
                Scope test = Scopes.findTest(first, second, false);
                if (test != null) {
                    Tests.finish(test, Tests.DONE);
                }
                break;
            case SETUP_BEGINS:
                String className = onlyClassOf(casesOf(first, new ArrayList<>()));
                Tests.enterRun(Tests.isNested(second) ? Scope.NESTED : Scope.FIXTURE, className, SETUP);
                break;
            case SETUP_ENDS:
                Tests.leaveRun(SETUP);
                break;
            case CREATION_BEGINS:
                int kind = Tests.isNested(null) ? Scope.NESTED : Scope.FIXTURE;
                Tests.enter(kind, ((Class<?>) first).getName(), CREATION).method = (String) second;
                break;
            case CREATION_FAILS:
                creationFailed((Throwable) first);
                break;
            case CREATION_ENDS:
                Scopes.leave(CREATION);
                break;
            default:
                throw new IllegalArgumentException();
        }
    }

    private static Name nameOf(Object test) {
        String method = NAME.textOf(test);
        return new Name(test.getClass().getName(), method.isEmpty() ? "run" : method);
    }

    private static void failed(Object result, Object subject, Throwable thrown) {
        Scope test = Scopes.findTest(result, subject, false);
        if (test != null) {
            Tests.fail(test, thrown);
        } else if (!Tests.isNested(result)) {
            List<Name> cases = casesOf(subject, new ArrayList<>());
            Tests.group(onlyClassOf(cases), cases, thrown);
            lastDecoratorFailure = new WeakReference<>(thrown);
        }
    }

    /** JUnit is about to put a stand-in named "warning" in this test's place. */
    private static void creationFailed(Throwable thrown) {
        Scope creation = Scopes.find(CREATION);
        if (creation != null && creation.kind == Scope.FIXTURE) {
            Tests.describeFailure(new Name(creation.className, creation.method), thrown);
        }
    }

    private static List<Name> casesOf(Object test, List<Name> found) {
        if (Failures.isA(test, "junit.framework.TestCase")) {
            found.add(nameOf(test));
        } else if (Failures.isA(test, "junit.extensions.TestDecorator")) {
            casesOf(DECORATED.of(test), found);
        } else if (Failures.isA(test, "junit.framework.TestSuite")) {
            for (Enumeration<?> children = (Enumeration<?>) CHILDREN.of(test); children.hasMoreElements(); ) {
                casesOf(children.nextElement(), found);
            }
        }
        return found;
    }

    /** Empty if they are of several classes. */
    private static String onlyClassOf(List<Name> cases) {
        for (Name name : cases) {
            if (!name.className.equals(cases.get(0).className)) {
                return "";
            }
        }
        return cases.isEmpty() ? "" : cases.get(0).className;
    }
}
