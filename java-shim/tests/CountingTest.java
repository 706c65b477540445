package suitescope.runtime;

/** Lanes, tallies and receivers. */
public final class CountingTest extends Steps {
    public static void eachTestGetsItsOwnCallsAndProbes() {
        test("a", () -> {
            hit(call(1), 0);
            hit(call(1), 69);
        });
        test("b", () -> hit(call(1), 2));
        check("T.a: m1 x2 p0 p69", "T.a: done", "T.b: m1 x1 p2", "T.b: done");
    }

    public static void aMethodThatATestDidNotCallIsNotItsWork() {
        test("a", () -> call(1));
        test("b", () -> call(2));
        check("T.a: m1 x1", "T.a: done", "T.b: m2 x1", "T.b: done");
    }

    public static void methodsPastTheLeadThreadsTableAreCountedToo() {
        test("a", () -> {
            call(Lead.METHODS);
            call(Lead.METHODS);
        });
        check("T.a: m" + Lead.METHODS + " x2", "T.a: done");
    }

    public static void aReceiverCountsOnceInEachTest() {
        Object receiver = new Object();
        test("a", () -> {
            call(1, receiver);
            call(1, receiver);
            call(1, new Object());
        });
        test("b", () -> call(1, receiver));
        check("T.a: m1 x3 receivers=2", "T.a: done", "T.b: m1 x1 receivers=1", "T.b: done");
    }

    public static void receiversThatTakeTurnsCountOnceEachOnAnyThread() {
        Object[] receivers = {new Object(), new Object()};
        Runnable inTurns = () -> {
            for (int count = 0; count < 6; count++) {
                call(1, receivers[count % 2]);
            }
        };
        test("a", inTurns);
        test("b", () -> onNewThread(inTurns));
        check("T.a: m1 x6 receivers=2", "T.a: done", "T.b: m1 x6 receivers=2", "T.b: done");
    }

    public static void lockedReceiversAreToldApartThoughTheirHeadersAreEqual() {
        test("a", () -> {
            for (Object receiver : new Object[] {new Object(), new Object()}) {
                synchronized (receiver) {
                    call(1, receiver);
                    call(1, receiver);
                }
            }
        });
        check("T.a: m1 x4 receivers=2", "T.a: done");
    }

    public static void receiversStopAtTheCapAndCallsDoNot() {
        test("a", () -> {
            for (int count = 0; count < 10; count++) {
                call(1, new Object());
            }
        });
        check("T.a: m1 x10 receivers=" + Agent.RECEIVER_CAP, "T.a: done");
    }

    public static void callsAfterTheFirstAssertionAreToldApart() {
        test("a", () -> {
            call(1);
            Probes.asserting("a".hashCode());
            call(1);
            Probes.asserting("a".hashCode());
        });
        check("T.a: m1 x2 before=1", "T.a: done");
    }

    public static void aHelpersAssertionIsNotTheTests() {
        test("a", () -> {
            Probes.asserting("helper".hashCode());
            call(1);
        });
        check("T.a: m1 x1", "T.a: done");
    }

    public static void noCallIsLostWhenTheLanesOfEndedThreadsAreDropped() {
        String[] expected = new String[101];
        test("a", () -> {
            for (int thread = 0; thread < 100; thread++) {
                onNewThread(() -> call(1));
                expected[thread] = "T.a: m1 x1";
            }
        });
        expected[100] = "T.a: done";
        check(expected);
    }

    public static void aProbeThatIsHitAfterItsTestEndedIsUnowned() {
        long[][] stillRunning = new long[1][];
        test("a", () -> stillRunning[0] = call(1));
        hit(stillRunning[0], 4);
        check("T.a: m1 x1", "T.a: done", "unowned: m1 x0 p4");
    }
}
