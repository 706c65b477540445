package suitescope.runtime;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import suitescope.jdk.DontInline;
import suitescope.numbers.Ending;

/** JUnit 3's events, from {@code TestResult}. */
final class JUnit3 {
    // The keys of scopes.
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
    static void testBegins(Object result, Object test) {
        // A facade is a JUnit 4 test, which its notifier announces.
        if (!Tests.isNested(result) && !Types.isA(test, "junit.framework.JUnit4TestCaseFacade")) {
            Tests.start(result, test, nameOf(test));
        }
    }

    /** {@code subject} is a test, or a decorator whose set-up or tear-down failed for all the tests in it. */
    static void testFails(Object result, Object subject, Object failure) {
        Throwable thrown = (Throwable) failure;
        Scope test = Scopes.findTest(result, subject, false);
        if (test != null) {
            Tests.fail(test, thrown);
        } else if (!Tests.isNested(result)) {
            List<Name> cases = casesOf(subject, new ArrayList<>());
            Tests.group(onlyClassOf(cases), cases, thrown);
            lastDecoratorFailure = new WeakReference<>(thrown);
        }
    }

    @DontInline
    static void testEnds(Object result, Object subject) {
        Scope test = Scopes.findTest(result, subject, false);
        if (test != null) {
            Tests.finish(test, Ending.DONE);
        }
    }

    static void setupBegins(Object setup, Object result) {
        String className = onlyClassOf(casesOf(setup, new ArrayList<>()));
        Tests.enterExecution(Tests.isNested(result) ? Scope.NESTED : Scope.FIXTURE, className, SETUP);
    }

    static void setupEnds() {
        Tests.leaveExecution(SETUP);
    }

    /** A suite builds all its tests' instances before any runs, so that is work for the class. */
    static void creationBegins(Object testClass, Object method) {
        int kind = Tests.isNested(null) ? Scope.NESTED : Scope.FIXTURE;
        Scope creation = Tests.enter(kind, ((Class<?>) testClass).getName(), CREATION);
        creation.method = (String) method;
    }

    /** JUnit is about to put a stand-in named "warning" in this test's place. */
    static void creationFails(Object thrown) {
        Scope creation = Scopes.find(CREATION);
        if (creation != null && creation.kind == Scope.FIXTURE) {
            Tests.describeFailure(new Name(creation.className, creation.method), (Throwable) thrown);
        }
    }

    static void creationEnds() {
        Scopes.leave(CREATION);
    }

    private static Name nameOf(Object test) {
        String method = NAME.textOf(test);
        return new Name(test.getClass().getName(), method.isEmpty() ? "run" : method);
    }

    private static List<Name> casesOf(Object test, List<Name> found) {
        if (Types.isA(test, "junit.framework.TestCase")) {
            found.add(nameOf(test));
        } else if (Types.isA(test, "junit.extensions.TestDecorator")) {
            casesOf(DECORATED.of(test), found);
        } else if (Types.isA(test, "junit.framework.TestSuite")) {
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
