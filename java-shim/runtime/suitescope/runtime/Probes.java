package suitescope.runtime;

import suitescope.jdk.ForceInline;
import suitescope.jdk.Stable;
import suitescope.jdk.Unsafe;
import suitescope.numbers.Cell;

/**
 * The hot path: what every rewritten method calls on entry.
 *
 * <p>Each thread has its own cell for each method that it runs: a {@code long[]} of a header and the method's probes. A
 * cell is armed from the thread's first entry in a scope until the scope is drained, so one comparison shows both that
 * the cell is this thread's and that the drain knows of it. The thread that runs the tests has a shorter way to its
 * cells, {@link Lead}. All else is left to {@link Lane}.
 *
 * <p>The entries are left for the optimising compiler to inline. Forced into the first tier too, they double the size of
 * its frames, and deep recursion overflows sooner.
 */
public final class Probes {
    /** The id of the cell's thread while it is armed, else 0. */
    static final int ARMED = 0;
    /** Only the cell's thread writes it, and it is never reset, so no call is lost. */
    static final int CALLS = 1;
    /** Unique to this cell and scope; 0 once no more receivers are wanted; {@link #STALE} while it is not armed. */
    static final int STAMP = 2;
    /** The rewriter stores to the probes directly. */
    static final int FIRST_PROBE = Cell.FIRST_PROBE;

    /** No receiver is ever seen under this stamp. */
    static final long STALE = Long.MIN_VALUE;
    /** Sends {@link #count} the slow way. Nothing writes to it. */
    private static final long[] NO_CELL = {0, 0, STALE};

    private static final int PAGE_BITS = 8;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;
    /** How many threads can have a method's cell at hand at once. */
    private static final int WAYS =
            Math.min(64, Math.max(8, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors())));
    /** Pages of cells, by method id. Not declared as arrays, or the JIT would take the cells for constants too. */
    @Stable
    private static final Object[] PAGES = new Object[1 << 14];

    private static final int SEEN_SIZE = 1 << 14;
    /** A cache of stamp + identity hash for receivers that are already counted. Losing one costs only time. */
    private static final long[] SEEN = new long[SEEN_SIZE];

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long THREAD_ID = threadIdOffset();

    private Probes() {}

    /** On the lead thread, counts an entry without a receiver, and returns the array for its probes. Else null. */
    public static long[] enterOnLead(int method) {
        if (threadId() != Lead.threadId || method >= Lead.METHODS) {
            return null;
        }
        long[] cell = (long[]) Lead.CELLS[method];
        if (cell != null) {
            cell[CALLS]++;
            Lead.MARKS[method >>> Lead.CARD_BITS] = 1;
        }
        return cell;
    }

    /** Counts an entry without a receiver on any thread. */
    public static long[] enter(int method) {
        long thread = threadId();
        long[] cell = cellAtHand(method, thread);
        if (cell != null && cell[ARMED] == thread) {
            cell[CALLS]++;
            return cell;
        }
        return Lane.enter(method, null);
    }

    /** The cell to {@link #count} in on the lead thread. Else null. */
    public static long[] cellOnLead(int method) {
        return threadId() == Lead.threadId && method < Lead.METHODS ? (long[]) Lead.CELLS[method] : null;
    }

    /** The cell to {@link #count} in on any thread. It makes no call, around which the JIT would spill registers. */
    public static long[] cellOnAny(int method) {
        long thread = threadId();
        long[] cell = cellAtHand(method, thread);
        return cell != null && cell[ARMED] == thread ? cell : NO_CELL;
    }

    /** Counts an entry with a receiver, and returns the array for its probes. */
    public static long[] count(int method, long[] cell, Object receiver) {
        long key = cell[STAMP];
        if (key == 0 || SEEN[(int) (key += System.identityHashCode(receiver)) & (SEEN_SIZE - 1)] == key) {
            cell[CALLS]++;
            return cell;
        }
        long[] counted = Lane.enter(method, receiver);
        // The two are the same array otherwise, but only this one can be a constant to the JIT.
        return cell == NO_CELL ? counted : cell;
    }

    /** For a method that has no room for the longer entry. */
    public static long[] enter(int method, Object receiver) {
        return count(method, cellOnAny(method), receiver);
    }

    /** Precedes each statement that asserts, in the method whose name has this hash. */
    public static void asserting(int methodName) {
        if (Scopes.testsYetToAssert != 0) {
            Scopes.asserting(methodName);
        }
    }

    /** Reads the field, since a test may override {@code getId}. */
    @ForceInline
    static long threadId() {
        return UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    }

    @ForceInline
    private static long[] cellAtHand(int method, long thread) {
        long[][] page = (long[][]) PAGES[method >>> PAGE_BITS];
        return page == null ? null : page[slot(method, thread)];
    }

    @ForceInline
    private static int slot(int method, long thread) {
        return (((int) thread & (WAYS - 1)) << PAGE_BITS) + (method & (PAGE_SIZE - 1));
    }

    static void markSeen(long key) {
        SEEN[(int) key & (SEEN_SIZE - 1)] = key;
    }

    /** Puts a cell at hand. It displaces another thread's armed cell only if {@code insist}, or two would take turns. */
    static void offer(int method, long thread, long[] cell, boolean insist) {
        long[][] page = (long[][]) PAGES[method >>> PAGE_BITS];
        if (page == null) {
            page = newPage(method >>> PAGE_BITS);
        }
        long[] present = page[slot(method, thread)];
        if (present != cell && (insist || present == null || present[ARMED] == 0)) {
            page[slot(method, thread)] = cell;
        }
    }

    private static synchronized long[][] newPage(int index) {
        if (PAGES[index] == null) {
            PAGES[index] = new long[WAYS * PAGE_SIZE][];
        }
        return (long[][]) PAGES[index];
    }

    private static long threadIdOffset() {
        try {
            return UNSAFE.objectFieldOffset(Thread.class.getDeclaredField("tid"));
        } catch (NoSuchFieldException missing) {
            throw new IllegalStateException(missing);
        }
    }
}
