package suitescope.runtime;

import suitescope.numbers.Ending;

/** Whose work a thread is doing. */
public final class ScopesTest extends Steps {
    public static void workOutsideTestsIsUnowned() {
        call(1);
        check("unowned: m1 x1");
    }

    public static void anInitialiserInterruptsATestWhoseMethodsThenGoOn() {
        test("a", () -> {
            long[] running = call(1);
            Initializers.begins("C");
            call(2);
            Initializers.ends(null, "C");
            hit(running, 5);
        });
        check("T.a: m1 x1", "initializer C: m2 x1", "T.a: m1 x0 p5", "T.a: done");
    }

    public static void anInitialisersFailureIsRecorded() {
        Initializers.begins("C");
        Initializers.ends(new Error("no config"), "C");
        check("C threw no config");
    }

    public static void aThreadWorksForTheTestThatCreatedItThoughAnotherIsOpen() {
        onNewThread(() -> start("other"));
        test("a", () -> onNewThread(() -> call(1)));
        check("T.a: m1 x1", "T.a: done");
    }

    public static void anOlderThreadWorksForTheOnlyOpenTest() {
        Thread older = new Thread(() -> call(1));
        test("a", () -> runToItsEnd(older));
        check("T.a: m1 x1", "T.a: done");
    }

    public static void anOlderThreadIsUnownedWhileTwoTestsAreOpen() {
        Thread older = new Thread(() -> call(1));
        onNewThread(() -> start("other"));
        test("a", () -> runToItsEnd(older));
        check("unowned: m1 x1", "T.a: done");
    }

    public static void aScopeWhoseEndWasNeverAnnouncedEndsWithTheOneBelow() {
        test("a", () -> {
            Initializers.begins("C");
            call(1);
        });
        call(2);
        check("initializer C: m1 x1", "T.a: done", "unowned: m2 x1");
    }

    @SuppressWarnings("serial")
    public static void askingAFailureForItsMessageIsNoWork() {
        Scope test = start("a");
        Tests.fail(test, new Error() {
            @Override
            public String getMessage() {
                call(1);
                return "wrong";
            }
        });
        Tests.finish(test, Ending.DONE);
        check("T.a: failed with wrong", "T.a: done");
    }
}
