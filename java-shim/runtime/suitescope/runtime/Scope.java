package suitescope.runtime;

import java.util.concurrent.atomic.AtomicInteger;

/** Something that work is charged to: a test, or a stretch outside tests. */
final class Scope {
    // The first four are the recording's kinds, by number.
    static final int UNOWNED = 0;
    static final int STARTUP = 1;
    static final int FIXTURE = 2;
    static final int INITIALIZER = 3;
    /** The building of a test's instance. It is a fixture unless a test adopts it. */
    static final int INSTANCE = 4;
    static final int TEST = 5;
    /** Our own calls into the program, such as for an exception's message, which count for nothing. */
    static final int MUTED = 6;
    /** A step of a run that a test launched. It takes no work from the scope below. */
    static final int NESTED = 7;

    private static final AtomicInteger IDS = new AtomicInteger();

    final int id = newId();
    int kind;
    /** The class that it is for; empty if none. */
    String className;
    /** What finds it again when it ends. */
    Object key;
    /** For a test, the listener or notifier that announced it. */
    Object source;
    /** For a test, or for the building of one, the method's name. */
    String method;
    Lane lane;
    Scope below;
    volatile boolean open = true;
    volatile boolean asserted;
    /** Null where receivers are not wanted. */
    Receivers receivers;
    long startedAt;
    /** Set by a failed assumption, which JUnit 4 announces before the test's end. */
    boolean skipped;
    private boolean declared;

    Scope(int kind, String className, Object key) {
        this.kind = kind;
        this.className = className;
        this.key = key;
        if (ownsThreads() && Receivers.CAP > 0) {
            receivers = new Receivers();
        }
    }

    static int newId() {
        return IDS.getAndIncrement();
    }

    boolean ownsThreads() {
        return kind == TEST || kind == INSTANCE;
    }

    void record(long[] words, int length) {
        if (kind == MUTED) {
            return;
        }
        if (!declared && kind != TEST) {
            Agent.scope(id, kind == INSTANCE ? FIXTURE : kind, className);
            declared = true;
        }
        Agent.work(id, words, length);
    }

    /** Lets go of the framework's objects, since threads that the test created may keep the scope alive. */
    void close() {
        open = false;
        key = null;
        source = null;
        below = null;
        receivers = null;
    }
}
