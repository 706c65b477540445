package suitescope.runtime;

import java.util.concurrent.atomic.AtomicInteger;
import suitescope.numbers.ScopeKind;

/** Something that work is charged to: a test, or a stretch outside tests. */
final class Scope {
    static final int UNOWNED = ScopeKind.UNOWNED;
    static final int STARTUP = ScopeKind.STARTUP;
    static final int FIXTURE = ScopeKind.FIXTURE;
    static final int INITIALIZER = ScopeKind.INITIALIZER;
    // The recording does not know the other kinds.
    /** The building of a test's instance. It is a fixture unless a test adopts it. */
    static final int INSTANCE = -1;
    static final int TEST = -2;
    /** Our own calls into the program, such as for an exception's message, which count for nothing. */
    static final int MUTED = -3;
    /** A step of an execution that a test launched. It takes no work from the scope below. */
    static final int NESTED = -4;

    /** Most classes initialise in less, and most Spring contexts come from the cache in less. */
    private static final long BRIEF_NANOSECONDS = 1_000_000;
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
    /** The lane whose stack it is on, and the next scope down that stack. */
    Lane lane;
    Scope below;
    volatile boolean open = true;
    /** Whether the test has reached its first assertion. */
    volatile boolean asserted;
    /** As {@link #asserted}, where an assertion in a fixture or a helper counts too. */
    volatile boolean assertedAnywhere;
    /** Null where receivers are not wanted. */
    Receivers receivers;
    long startedAt;
    /** Set by a failed assumption, which JUnit 4 announces before the test's end. */
    boolean skipped;
    /** Set for TestNG's {@code @AfterClass}, whose failure reaches no test's result. */
    boolean isClassTearDown;
    /** Whether the recording has its kind. Most scopes do no work, and are never recorded. */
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

    /** Whether the threads that are created in it work for it. */
    boolean ownsThreads() {
        return kind == TEST || kind == INSTANCE;
    }

    /** JUnit 3's keys are the user's own objects, whose {@code equals} must not be called. */
    boolean wasAnnounced(Object bySource, Object underKey, boolean byEquality) {
        return source == bySource && (key == underKey || byEquality && underKey.equals(key));
    }

    void record(long[] words, int length) {
        if (kind == MUTED) {
            return;
        }
        declare();
        Agent.work(id, words, length);
    }

    /** Tells the recording what kind of scope this is, ahead of its first work or read. Needs {@link Scopes#LOCK}. */
    void declare() {
        if (!declared && kind != TEST) {
            Agent.scope(id, kind == INSTANCE ? FIXTURE : kind, className);
            declared = true;
        }
    }

    /** Tells the recording when it was open. Needs {@link Scopes#LOCK}. */
    void recordSpan() {
        long now = System.nanoTime();
        boolean isBrief = (kind == INITIALIZER || kind == STARTUP) && now - startedAt < BRIEF_NANOSECONDS;
        if (!isTimed() || isBrief) {
            return;
        }
        Scope within = below;
        while (within != null && !within.isTimed()) {
            within = within.below;
        }
        if (within == null && kind != TEST && lane.owner != null && lane.owner != this && lane.owner.open) {
            within = lane.owner;
        }
        declare();
        Agent.ended(id, within == null ? -1 : within.id, startedAt, now, assertedAnywhere);
    }

    /** The time of the other kinds stays with the scope below. */
    private boolean isTimed() {
        return kind == TEST || kind == FIXTURE || kind == STARTUP || kind == INITIALIZER;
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
