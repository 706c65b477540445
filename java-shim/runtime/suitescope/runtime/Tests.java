package suitescope.runtime;

import java.util.List;
import suitescope.jdk.DontInline;
import suitescope.numbers.Ending;
import suitescope.numbers.Reach;

/** What all frameworks' events come down to. */
final class Tests {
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
    static Scope enterExecution(int kind, String className, Object key) {
        Agent.beginExecution();
        return enter(kind, className, key);
    }

    static void leaveExecution(Object key) {
        if (Scopes.leave(key) != null) {
            Agent.endExecution();
        }
    }

    /** Opens a scope around the building of an instance, which the next test to start adopts as its own. */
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

    /** No test came for the instance, so its building stays a fixture. */
    private static void dropInstance() {
        Lane lane = Lanes.current();
        if (lane.built != null) {
            lane.built.close();
            lane.built = null;
        }
    }

    /** {@code source} and {@code key} are what {@link Scopes#findTest} finds it by. */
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
            Agent.finished(test.id, duration, test.skipped ? Ending.SKIPPED : ending);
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
        Agent.finished(id, 0, failure == null ? Ending.SKIPPED : Ending.DONE);
    }

    /** Records that these tests failed as a whole or, without a {@code failure}, were skipped. */
    static void group(String className, List<Name> members, Throwable failure) {
        int id = group(className, Reach.MEMBERS, failure);
        for (Name member : members) {
            member.record(id, true);
        }
    }

    /** Returns the id under which members are added. */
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
        Agent.group(id, test.className, Reach.MEMBERS, Failures.describe(failure));
        test.record(id, true);
    }
}
