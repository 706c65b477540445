package suitescope.runtime;

import java.util.ArrayList;
import java.util.List;
import suitescope.jdk.DontInline;

/**
 * Decides whose work a thread is doing, and drains lanes whenever that changes.
 *
 * <p>A thread works for its innermost scope; else for the open test that created it; else for the only open test.
 */
final class Scopes {
    static final Object LOCK = new Object();

    /** Lets {@link Probes#asserting} return at once for all but a test's first assertion. */
    static volatile int testsYetToAssert;
    /** Set once a call went uncounted because the heap was full. */
    static boolean missedCalls;

    private static final Scope UNOWNED = new Scope(Scope.UNOWNED, "", null);
    private static final List<Scope> OPEN_TESTS = new ArrayList<>();
    /** Holds every lane that is not idle, so that a test's end costs nothing for the others. */
    private static final List<Lane> AWAKE = new ArrayList<>();

    private Scopes() {}

    private static Scope chargeOf(Lane lane) {
        for (Scope scope = lane.top; scope != null; scope = scope.below) {
            if (scope.kind != Scope.NESTED) {
                return scope;
            }
        }
        if (lane.owner != null && lane.owner.open) {
            return lane.owner;
        }
        return OPEN_TESTS.size() == 1 ? OPEN_TESTS.get(0) : UNOWNED;
    }

    /** The test that the thread is in, or that created it and is still open. */
    static Scope testOf(Lane lane) {
        for (Scope scope = lane.top; scope != null; scope = scope.below) {
            if (scope.ownsThreads()) {
                return scope;
            }
        }
        return lane.owner != null && lane.owner.open ? lane.owner : null;
    }

    /** Gives an idle lane a scope to charge. */
    @DontInline
    static void wake(Lane lane) {
        synchronized (LOCK) {
            if (lane.charged == null) {
                Scope scope = chargeOf(lane);
                AWAKE.add(lane);
                lane.charged = scope;
            }
        }
    }

    /** Drains each lane whose work now belongs elsewhere. Needs {@link #LOCK}. */
    @DontInline
    static void settle() {
        for (int index = AWAKE.size() - 1; index >= 0; index--) {
            Lane lane = AWAKE.get(index);
            if (lane.charged != null && lane.charged != chargeOf(lane)) {
                lane.drain(null);
            }
            if (lane.charged == null) {
                AWAKE.set(index, AWAKE.get(AWAKE.size() - 1));
                AWAKE.remove(AWAKE.size() - 1);
            }
        }
        if (Lead.lane != null) {
            wake(Lead.lane);
        }
    }

    /** Called when the lane's stack has gained or lost {@code scope}. */
    @DontInline
    private static void changed(Lane lane, Scope scope) {
        // Methods that are under way go on after an interruption, and must find their cells still listed.
        boolean interrupts = scope.kind == Scope.INITIALIZER || scope.kind == Scope.MUTED || isInTest(lane, scope);
        if (interrupts && lane.charged != null && lane.charged != chargeOf(lane)) {
            lane.drain(chargeOf(lane));
        }
        if (!interrupts || scope.ownsThreads()) {
            settle();
        }
    }

    private static boolean isInTest(Lane lane, Scope besides) {
        Scope scope = lane.top;
        while (scope != null && (scope == besides || !scope.ownsThreads())) {
            scope = scope.below;
        }
        return scope != null;
    }

    /** Puts the scope on this thread's stack. The first thread to open a fixture or a test becomes the lead thread. */
    @DontInline
    static Scope push(Scope scope) {
        Lane lane = Lanes.current();
        synchronized (LOCK) {
            scope.startedAt = System.nanoTime();
            scope.lane = lane;
            scope.below = lane.top;
            lane.top = scope;
            if (scope.kind == Scope.TEST) {
                OPEN_TESTS.add(scope);
                testsYetToAssert++;
            }
            changed(lane, scope);
            if (Lead.lane == null && (scope.kind == Scope.FIXTURE || scope.kind == Scope.TEST)) {
                wake(lane);
                Lead.lane = lane;
                Probes.leadThread = Thread.currentThread();
            }
        }
        if (scope.ownsThreads()) {
            Lanes.OWNER.set(scope);
        }
        return scope;
    }

    /** Takes the scope off its thread's stack, after any above it whose end was never announced. */
    @DontInline
    static void pop(Scope scope) {
        Lane lane = scope.lane;
        synchronized (LOCK) {
            for (Scope top = null; top != scope && isOnStack(scope); ) {
                top = lane.top;
                lane.top = top.below;
                // An instance stays open for the test that is about to adopt it.
                boolean ends = top.kind != Scope.INSTANCE || top != scope;
                top.open = !ends;
                if (OPEN_TESTS.remove(top) && !top.asserted) {
                    testsYetToAssert--;
                }
                changed(lane, top);
                if (ends) {
                    top.recordSpan();
                    top.close();
                }
            }
        }
        if (scope.ownsThreads() && lane.threadId == Probes.threadId()) {
            Lanes.OWNER.set(testOf(lane));
        }
    }

    private static boolean isOnStack(Scope scope) {
        Scope found = scope.lane.top;
        while (found != null && found != scope) {
            found = found.below;
        }
        return found != null;
    }

    /** The innermost scope of this thread that has this key; null if none. */
    static Scope find(Object key) {
        Scope scope = Lanes.current().top;
        while (scope != null && scope.key != key) {
            scope = scope.below;
        }
        return scope;
    }

    /** The key of this thread's innermost scope whose key equals this one; else this one. */
    static Object keyEqualTo(Object key) {
        for (Scope scope = Lanes.current().top; scope != null; scope = scope.below) {
            if (scope.key == key || key.equals(scope.key)) {
                return scope.key;
            }
        }
        return key;
    }

    /** Pops the scope that {@link #find} finds, and returns it. */
    static Scope leave(Object key) {
        Scope scope = find(key);
        if (scope != null) {
            pop(scope);
        }
        return scope;
    }

    /** The open test that {@code source} announced under {@code key}, on this thread or else on any. */
    static Scope findTest(Object source, Object key, boolean byEquality) {
        Scope own = testOf(Lanes.current());
        if (own != null && own.wasAnnounced(source, key, byEquality)) {
            return own;
        }
        synchronized (LOCK) {
            for (Scope test : OPEN_TESTS) {
                if (test.wasAnnounced(source, key, byEquality)) {
                    return test;
                }
            }
            return null;
        }
    }

    /** Notes a test's first assertion, if it stands in the test's own method and not in a helper. */
    @DontInline
    static void asserting(int methodName) {
        Scope test = testOf(Lanes.current());
        if (test != null) {
            test.assertedAnywhere = true;
        }
        if (test == null || test.asserted || test.kind != Scope.TEST || test.method.hashCode() != methodName) {
            return;
        }
        synchronized (LOCK) {
            if (test.open && !test.asserted) {
                for (int index = 0; index < AWAKE.size(); index++) {
                    if (AWAKE.get(index).charged == test) {
                        AWAKE.get(index).noteAssertion();
                    }
                }
                test.asserted = true;
                testsYetToAssert--;
            }
        }
    }

    /** The agent calls this for the id of the scope that a read on this thread belongs to. */
    static int reader() {
        Lane lane = Lanes.current();
        synchronized (LOCK) {
            Scope scope = chargeOf(lane);
            // A message that a file gave may be kept, and shown to a test later.
            scope = scope.kind == Scope.MUTED ? UNOWNED : scope;
            scope.declare();
            return scope.id;
        }
    }

    /** Takes the lane's last reading. Needs {@link #LOCK}. */
    static void retire(Lane lane) {
        if (lane.charged != null) {
            lane.drain(null);
        }
        lane.sweep(UNOWNED);
    }

    /** The agent calls this as the JVM shuts down. */
    static void shutDown() {
        synchronized (LOCK) {
            for (Lane lane : Lanes.all()) {
                retire(lane);
            }
        }
        if (missedCalls) {
            Agent.notice("the heap was full, so some calls were not counted");
        }
    }
}
