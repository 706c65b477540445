package suitescope.runtime;

/** Finds a thread's lane by its id. A thread-local would not do: the common pool wipes them between tasks. */
final class Lanes {
    /** Passes the running test on to each thread that it creates. */
    static final InheritableThreadLocal<Scope> OWNER = new InheritableThreadLocal<>();

    /** Changed under {@link Scopes#LOCK}. A reader without it may miss its lane, and then looks again with it. */
    private static Lane[] buckets = new Lane[64];
    private static int count;

    private Lanes() {}

    static Lane current() {
        long threadId = Probes.threadId();
        Lane lane = find(threadId);
        return lane != null ? lane : create(threadId);
    }

    private static Lane find(long threadId) {
        Lane[] table = buckets;
        Lane lane = table[(int) threadId & (table.length - 1)];
        while (lane != null && lane.threadId != threadId) {
            lane = lane.next;
        }
        return lane;
    }

    private static Lane create(long threadId) {
        Thread thread = Thread.currentThread();
        // Before JDK 9 the common pool's workers inherit from whichever test happened to start them.
        Scope owner = thread.getName().startsWith("ForkJoinPool.commonPool-") ? null : OWNER.get();
        synchronized (Scopes.LOCK) {
            Lane lane = find(threadId);
            if (lane == null) {
                if (count == buckets.length) {
                    dropTheDead();
                }
                lane = new Lane(threadId, thread, owner);
                insert(buckets, lane);
                count++;
            }
            return lane;
        }
    }

    private static void insert(Lane[] table, Lane lane) {
        int bucket = (int) lane.threadId & (table.length - 1);
        lane.next = table[bucket];
        table[bucket] = lane;
    }

    /** Takes the last reading of each thread that has ended, and sizes the table for the rest. */
    private static void dropTheDead() {
        Lane[] lanes = all();
        int alive = 0;
        for (Lane lane : lanes) {
            Thread thread = lane.thread.get();
            if (thread != null && thread.isAlive()) {
                lanes[alive++] = lane;
            } else {
                Scopes.retire(lane);
            }
        }
        Lane[] table = new Lane[Math.max(64, 4 * Integer.highestOneBit(alive))];
        for (int index = 0; index < alive; index++) {
            insert(table, lanes[index]);
        }
        buckets = table;
        count = alive;
        Scopes.settle();
    }

    /** Needs {@link Scopes#LOCK}. */
    static Lane[] all() {
        Lane[] lanes = new Lane[count];
        int found = 0;
        for (Lane first : buckets) {
            for (Lane lane = first; lane != null; lane = lane.next) {
                lanes[found++] = lane;
            }
        }
        return lanes;
    }
}
