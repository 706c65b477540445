package suitescope.runtime;

import suitescope.jdk.DontInline;
import suitescope.jdk.ForceInline;
import suitescope.jdk.Stable;
import suitescope.jdk.Unsafe;
import suitescope.numbers.Cell;

/**
 * The hot path: what every rewritten method calls on entry. Each entry counts the call, and returns the method's cell.
 *
 * <p>Each thread has its own cell for each method that it runs: a {@code long[]} of a header and the method's probes. A
 * cell is armed from the thread's first entry in a scope until the scope is drained, so one comparison shows both that
 * the cell is this thread's and that the drain knows of it. The thread that runs the tests has a shorter way to its
 * cells, {@link Lead}. All else is left to {@link Lane}.
 *
 * <p>A long suite waits for the optimising compiler more than for these entries. So once that has inlined one, at most
 * one test and one call are left of it. Each is too long for the first tier to inline, which would profile its every
 * branch and double the size of frames, so that deep recursion overflows sooner.
 */
public final class Probes {
    /** The id of the cell's thread while it is armed, else 0. */
    static final int ARMED = 0;
    /** Only the cell's thread writes it, and it is never reset, so no call is lost. */
    static final int CALLS = 1;
    /** The rewriter stores to the probes directly. The words between belong to {@link Seen}. */
    static final int FIRST_PROBE = Cell.FIRST_PROBE;

    /** Rewritten methods choose their entry by it. It is set once, under {@link Scopes#LOCK}. */
    @Stable
    public static Thread leadThread;

    private static final int PAGE_BITS = 8;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;
    /** How many threads can have a method's cell at hand at once. */
    private static final int WAYS =
            Math.min(64, Math.max(8, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors())));
    /** Pages of cells, by method id. Not declared as arrays, or the JIT would take the cells for constants too. */
    @Stable
    private static final Object[] PAGES = new Object[1 << 14];

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long THREAD_ID = threadIdOffset();

    private Probes() {}

    /** For the lead thread, and a method in its table. */
    public static long[] enterOnLead(int method) {
        long[] cell = (long[]) Lead.CELLS[method];
        if (cell == null) {
            return Lane.enter(method, null);
        }
        cell[CALLS]++;
        Lead.MARKS[method >>> Lead.CARD_BITS] = 1;
        return cell;
    }

    /** For the lead thread, and a method in its table. */
    public static long[] enterOnLead(int method, Object receiver) {
        long[] cell = (long[]) Lead.CELLS[method];
        if (cell == null) {
            return Lane.enter(method, receiver);
        }
        if (Seen.addsNothing(cell, receiver)) {
            cell[CALLS]++;
        } else {
            meet(method, cell, receiver);
        }
        // The call gives the same array, but only this one can be a constant to the JIT.
        return cell;
    }

    public static long[] enter(int method) {
        long thread = threadId();
        long[] cell = cellAtHand(method, thread);
        if (cell != null && cell[ARMED] == thread) {
            cell[CALLS]++;
            return cell;
        }
        return Lane.enter(method, null);
    }

    public static long[] enter(int method, Object receiver) {
        long thread = threadId();
        long[] cell = cellAtHand(method, thread);
        if (cell != null && cell[ARMED] == thread && Seen.addsNothing(cell, receiver)) {
            cell[CALLS]++;
            return cell;
        }
        return meet(method, cell, receiver);
    }

    /** Counts an entry whose receiver is not the last one. {@code cell} may be null, or another thread's. */
    @DontInline
    private static long[] meet(int method, long[] cell, Object receiver) {
        if (cell != null && cell[ARMED] == threadId() && Seen.recalls(cell, receiver)) {
            cell[CALLS]++;
            return cell;
        }
        return Lane.enter(method, receiver);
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
