package suitescope.runtime;

import suitescope.jdk.ForceInline;
import suitescope.jdk.Unsafe;

/**
 * Two caches of the receivers that {@link Receivers} has counted. Whatever they forget costs only time.
 *
 * <p>The first is the header of a cell's last receiver, which tells objects apart while it holds their identity hash.
 * Asking for the hash instead would leave a second call in each compiled entry. The second is a table of hashes.
 */
final class Seen {
    /** In a cell: unique to it and its scope, or 0 if no receivers are wanted. Written under the lane's lock. */
    private static final int STAMP = 2;
    /** In a cell: the bits of a receiver that matter, as one of the three below. Written under the lane's lock. */
    private static final int COMPARED = 3;
    /** In a cell: the last receiver's header. Only the cell's thread writes it. */
    private static final int LAST = 4;

    /** Counts as different in every receiver. It is a bit of the lock, and no part of the hash. */
    private static final long ALWAYS_DIFFERENT = 1;
    private static final long WHILE_DISARMED = -1;
    private static final long WHILE_WANTED = ~ALWAYS_DIFFERENT;
    private static final long WHILE_UNWANTED = 0;
    private static final long NO_HEADER = -1;

    /** Of stamp + identity hash. */
    private static final long[] KEYS = new long[1 << 14];

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** Where a header has the hash, which differs between releases. */
    private static final int HASH_SHIFT = hashShift();

    private Seen() {}

    /** Begins a scope for the cell. */
    static void arm(long[] cell, long stamp) {
        cell[LAST] = NO_HEADER;
        cell[STAMP] = stamp;
        cell[COMPARED] = stamp == 0 ? WHILE_UNWANTED : WHILE_WANTED;
    }

    static void disarm(long[] cell) {
        cell[STAMP] = 0;
        cell[COMPARED] = WHILE_DISARMED;
    }

    /** 0 unless the cell is armed and wants receivers. */
    static long stampOf(long[] cell) {
        return cell[STAMP];
    }

    /** Whether the cell is armed, and either had this receiver last or wants none. One test decides all three. */
    @ForceInline
    static boolean addsNothing(long[] cell, Object receiver) {
        return ((UNSAFE.getLong(receiver, 0L) ^ cell[LAST] | ALWAYS_DIFFERENT) & cell[COMPARED]) == 0;
    }

    /** Whether the table has this receiver for the cell. If so, it becomes the last. */
    static boolean recalls(long[] cell, Object receiver) {
        int hash = System.identityHashCode(receiver);
        long key = cell[STAMP] + hash;
        if (KEYS[(int) key & (KEYS.length - 1)] != key) {
            return false;
        }
        makeLast(cell, receiver, hash);
        return true;
    }

    /** {@code stamp} is the one under which the receiver was counted. The cell may have lost it since. */
    static void add(long[] cell, long stamp, Object receiver, int hash) {
        long key = stamp + hash;
        KEYS[(int) key & (KEYS.length - 1)] = key;
        makeLast(cell, receiver, hash);
    }

    /** A locked object's header may be the address of its lock instead, which another object can have next. */
    private static void makeLast(long[] cell, Object receiver, int hash) {
        long header = UNSAFE.getLong(receiver, 0L);
        if (hashIn(header, HASH_SHIFT) == hash) {
            cell[LAST] = header;
        }
    }

    private static int hashIn(long header, int shift) {
        return (int) (header >>> shift) & Integer.MAX_VALUE;
    }

    /** On a JVM that keeps hashes elsewhere, no shift fits, and no receiver ever becomes the last. */
    private static int hashShift() {
        Object sample = new Object();
        int hash = System.identityHashCode(sample);
        int shift = 0;
        while (shift < Integer.SIZE && hashIn(UNSAFE.getLong(sample, 0L), shift) != hash) {
            shift++;
        }
        return shift;
    }
}
