package suitescope.runtime;

import java.util.Arrays;
import suitescope.numbers.Ending;

/** What rewritten code and frameworks do, and the one check of what comes of it. */
class Steps {
    private static final Object FRAMEWORK = new Object();

    /** Shuts the shim down, and compares all that it recorded. */
    static void check(String... expected) {
        Scopes.shutDown();
        if (!Agent.LINES.equals(Arrays.asList(expected))) {
            throw new AssertionError("\nexpected " + Arrays.asList(expected) + "\nrecorded " + Agent.LINES);
        }
    }

    /** A static method's prologue. */
    static long[] call(int method) {
        return isOnLead(method) ? Probes.enterOnLead(method) : Probes.enter(method);
    }

    /** An instance method's prologue. */
    static long[] call(int method, Object receiver) {
        return isOnLead(method) ? Probes.enterOnLead(method, receiver) : Probes.enter(method, receiver);
    }

    private static boolean isOnLead(int method) {
        return method < Lead.METHODS && Thread.currentThread() == Probes.leadThread;
    }

    static void hit(long[] cell, int probe) {
        cell[Probes.FIRST_PROBE + probe] = 1;
    }

    static Scope start(String method) {
        Tests.start(FRAMEWORK, method, new Name("T", method));
        return Scopes.find(method);
    }

    static void test(String method, Runnable body) {
        Scope test = start(method);
        body.run();
        Tests.finish(test, Ending.DONE);
    }

    static void onNewThread(Runnable body) {
        runToItsEnd(new Thread(body));
    }

    static void runToItsEnd(Thread thread) {
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }
}
