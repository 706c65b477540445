package suitescope.runtime;

import java.util.List;
import suitescope.jdk.DontInline;

/** What all frameworks' events come down to. */
final class Tests {
    // The recording's endings, by number.
    static final int DONE = 0;
    static final int SKIPPED = 1;
    static final int RETRIED = 2;

    // How far a group reaches, by the recording's numbers.
    private static final int MEMBERS = 0;
    static final int WHOLE_CLASS = 1;
    static final int THOSE_THAT_RAN = 2;

    private Tests() {}

    /** Whether an event from {@code source} is a test's own doing, or another layer's echo of the running test. */
    static boolean isNested(Object source) {
        Scope test = Scopes.testOf(Lanes.current());
        return test != null && (source == null || test.source != source);
    }

    /** Opens a scope around a class's tests, or around other work that the framework does for them. */
    @DontInline
    static Scope enter(int kind, String className, Object key) {
        if (kind != Scope.NESTED) {
            dropInstance();
        }
        return Scopes.push(new Scope(kind, className, key));
    }

    /** As {@link #enter}, where it shows that tests will run in this JVM. */
    static void enterRun(int kind, String className, Object key) {
        Agent.beginExecution();
        enter(kind, className, key);
    }

    static void leaveRun(Object key) {
        if (Scopes.leave(key) != null) {
            Agent.endExecution();
        }
    }

    static void enterInstance(boolean isNested, Object key) {
        Lane lane = Lanes.current();
        enter(isNested ? Scope.NESTED : Scope.INSTANCE, lane.top == null ? "" : lane.top.className, key);
    }

    static void leaveInstance(Object key) {
        Scope scope = Scopes.leave(key);
        if (scope != null && scope.kind == Scope.INSTANCE) {
            scope.lane.built = scope;
        }
    }

    private static void dropInstance() {
        Lane lane = Lanes.current();
        if (lane.built != null) {
            lane.built.close();
            lane.built = null;
        }
    }

    @DontInline
    static void start(Object source, Object key, Name name) {
        Agent.beginExecution();
        Lane lane = Lanes.current();
        Scope test = lane.built != null ? lane.built : new Scope(Scope.TEST, "", null);
        lane.built = null;
        name.record(test.id, false);
        test.kind = Scope.TEST;
        test.className = name.className;
        test.method = name.bareMethod();
        test.source = source;
        test.key = key;
        Scopes.push(test);
        test.startedAt = System.nanoTime();
    }

    static void fail(Scope test, Throwable thrown) {
        Agent.failed(test.id, Failures.describe(thrown));
    }

    @DontInline
    static void finish(Scope test, int ending) {
        long duration = System.nanoTime() - test.startedAt;
        try {
            Scopes.pop(test);
        } finally {
            Agent.finished(test.id, duration, test.skipped ? SKIPPED : ending);
            Agent.endExecution();
        }
    }

    /** Gives a row of its own to something that failed or, without a {@code failure}, was skipped. */
    static void alone(Name name, Throwable failure) {
        int id = Scope.newId();
        name.record(id, false);
        if (failure != null) {
            Agent.failed(id, Failures.describe(failure));
        }
        Agent.finished(id, 0, failure == null ? SKIPPED : DONE);
    }

    /** Records that these tests failed as a whole or, without a {@code failure}, were skipped. */
    static void group(String className, List<Name> members, Throwable failure) {
        int id = group(className, MEMBERS, failure);
        for (Name member : members) {
            member.record(id, true);
        }
    }

    static int group(String className, int reach, Throwable failure) {
        Agent.beginExecution();
        dropInstance();
        int id = Scope.newId();
        Agent.group(id, className, reach, failure == null ? null : Failures.describe(failure));
        Agent.endExecution();
        return id;
    }

    /** Records a failure found while tests are only being listed, which is no sign that they will run in this JVM. */
    static void describeFailure(Name test, Throwable failure) {
        int id = Scope.newId();
        Agent.group(id, test.className, MEMBERS, Failures.describe(failure));
        test.record(id, true);
    }

    /** A fault of ours must not reach the test. */
    static void report(Throwable fault) {
        try {
            Agent.notice("a hook failed, so a test may be missing or misattributed: " + fault);
        } catch (Throwable again) {
            // The stack or the heap is full, and nothing more can be done from here.
        }
    }
}
