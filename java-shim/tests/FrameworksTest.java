package suitescope.runtime;

import java.util.Arrays;
import java.util.List;

/** The frameworks' events, with objects that have just the getters that the shim asks for. */
public final class FrameworksTest extends Steps {
    private static final Object NOTIFIER = new Object();
    private static final Description ADDS = new Description("adds(CartTest)");

    static final class Description {
        private final String displayName;
        private final List<Description> children;

        Description(String displayName, Description... children) {
            this.displayName = displayName;
            this.children = Arrays.asList(children);
        }

        String getDisplayName() {
            return displayName;
        }

        List<Description> getChildren() {
            return children;
        }
    }

    static final class Failure {
        private final Description description;

        Failure(Description description) {
            this.description = description;
        }

        Description getDescription() {
            return description;
        }

        Throwable getException() {
            return new AssertionError("wrong");
        }
    }

    public static void aTestIsNamedByItsDescriptionAndKeepsItsFailure() {
        JUnit4.testBegins(NOTIFIER, ADDS);
        JUnit4.testFails(NOTIFIER, new Failure(ADDS));
        JUnit4.testEnds(NOTIFIER, ADDS);
        check("CartTest.adds: failed with wrong", "CartTest.adds: done");
    }

    public static void aFailedAssumptionSkipsTheTest() {
        JUnit4.testBegins(NOTIFIER, ADDS);
        JUnit4.assumptionFails(NOTIFIER, new Failure(ADDS));
        JUnit4.testEnds(NOTIFIER, ADDS);
        check("CartTest.adds: skipped");
    }

    public static void aClassThatFailsAsAWholeIsAGroupOfItsTests() {
        JUnit4.testFails(NOTIFIER, new Failure(new Description("CartTest", ADDS)));
        check("group CartTest: failed with wrong", "group CartTest: has adds");
    }

    public static void testsThatATestLaunchesAreItsOwnWork() {
        test("launches", () -> {
            JUnit4.testBegins(NOTIFIER, ADDS);
            call(1);
            JUnit4.testFails(NOTIFIER, new Failure(ADDS));
            JUnit4.testEnds(NOTIFIER, ADDS);
        });
        check("T.launches: m1 x1", "T.launches: done");
    }

    public static void aTestThatTwoLayersAnnounceIsRecordedOnce() {
        Object result = new Object();
        Object testCase = new Object();
        JUnit3.testBegins(result, testCase);
        JUnit4.testBegins(NOTIFIER, ADDS);
        JUnit3.testEnds(result, testCase);
        JUnit4.testEnds(NOTIFIER, ADDS);
        check("java.lang.Object.run: done");
    }

    static final class Context {
        private final Context parent;

        Context(Context parent) {
            this.parent = parent;
        }

        Context getParent() {
            return parent;
        }
    }

    public static void aSpringContextIsStartUpAndGoesWithItsParentToTheClassThatAsked() {
        test("a", () -> {
            Spring.loadingBegins();
            call(1);
            Spring.loadingEnds(new Context(new Context(null)));
        });
        check("startup: m1 x1", "'T' gets 2", "T.a: done");
    }

    public static void aSpringContextThatAnInitialiserAskedForHasNoKnownUser() {
        test("a", () -> {
            Initializers.begins("C");
            Spring.loadingBegins();
            Spring.loadingEnds(new Context(null));
        });
        check("'' gets 1", "T.a: done");
    }

    public static void aSpringContextThatFailsToLoadGoesToNoClass() {
        Spring.loadingBegins();
        call(1);
        Spring.loadingEnds(new Error());
        check("startup: m1 x1");
    }

    public static void onlyTheProjectsArchivesReachTheAgent() {
        test("a", () -> {
            Archives.opens(new java.io.File("project.zip"));
            Archives.opens(new java.io.File("library.jar"));
        });
        check("T.a: reads project.zip", "T.a: done");
    }

    public static void aHandlersFaultBecomesANoticeAndDoesNotReachTheFramework() {
        Hooks.on(null, null, null, 0, -1);
        check("a hook failed, so a test may be missing or misattributed: java.lang.IllegalArgumentException");
    }
}
