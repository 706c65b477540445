package suitescope.runtime;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import suitescope.jdk.DontInline;

/**
 * One thread's tallies and its stack of scopes.
 *
 * <p>Any call here can overflow the stack, so each step leaves the lane sound: a cell is listed before it is armed, and
 * recorded before it is forgotten. Whoever needs both locks takes {@link Scopes#LOCK} first.
 */
final class Lane {
    /** Takes the probes of a method that could not get a cell. No method has room for more. */
    private static final long[] SPARE = new long[1 << 14];
    /** Multiples of it lie so far apart that a stamp plus a hash never equals another stamp plus a hash. */
    private static final long STAMP_STEP = 0x9E3779B97F4A7C15L;
    private static final int STAMPS_PER_BLOCK = 64;
    private static final Object STAMP_LOCK = new Object();
    private static long stampsGiven = 1;
    /** Guarded by {@link Scopes#LOCK}. */
    private static long[] packed = new long[1024];

    final long threadId;
    final WeakReference<Thread> thread;
    /** The test that created the thread, if any. */
    final Scope owner;
    /** The next lane in its bucket of {@link Lanes}. */
    Lane next;
    /** The innermost scope that the thread is in. */
    volatile Scope top;
    /** A test instance that was just built, for the next test to adopt. */
    Scope built;
    /** Where the listed tallies' work goes; null while the lane is idle. */
    volatile Scope charged;

    /** By method, with open addressing. */
    private Tally[] tallies = new Tally[4];
    private int tallyCount;
    private Tally[] listed = new Tally[2];
    private int listedCount;
    /** The block of stamps that this lane hands out, so that it seldom takes {@link #STAMP_LOCK}. */
    private long nextStamp;
    private long stampsEnd;
    /** How often it came the slow way. Every 64th time it insists on having its cell at hand. */
    private int misses;

    Lane(long threadId, Thread thread, Scope owner) {
        this.threadId = threadId;
        this.thread = new WeakReference<>(thread);
        this.owner = owner;
    }

    /** The slow way to count an entry. */
    @DontInline
    static long[] enter(int method, Object receiver) {
        try {
            return Lanes.current().count(method, receiver);
        } catch (OutOfMemoryError full) {
            // The test filled the heap, and its own code would not have failed here.
            Scopes.missedCalls = true;
            return SPARE;
        }
    }

    @DontInline
    private long[] count(int method, Object receiver) {
        Tally tally = tallyOf(method);
        long[] cell = tally.cell;
        Scope scope = charged;
        if (scope == null || cell[Probes.ARMED] != threadId) {
            while ((scope = arm(tally, receiver != null)) == null) {
                Scopes.wake(this);
            }
        }
        if (this != Lead.lane || method >= Lead.METHODS) {
            Probes.offer(method, threadId, cell, (++misses & 63) == 0);
        } else if (Lead.CELLS[method] == null) {
            synchronized (this) {
                Lead.adopt(tally, receiver != null);
            }
        }
        Receivers receivers = scope.receivers;
        long stamp = Seen.stampOf(cell);
        if (stamp != 0 && receivers != null) {
            int hash = System.identityHashCode(receiver);
            if (receivers.add(method, hash)) {
                Seen.add(cell, stamp, receiver, hash);
            } else {
                wantNoMore(cell, stamp);
            }
        }
        cell[Probes.CALLS]++;
        return cell;
    }

    /** Returns the scope that the cell now counts for, or null if the lane must be woken first. */
    private synchronized Scope arm(Tally tally, boolean hasReceiver) {
        Scope scope = charged;
        if (scope != null) {
            list(tally);
            Seen.arm(tally.cell, hasReceiver && scope.receivers != null ? newStamp() : 0);
            tally.cell[Probes.ARMED] = threadId;
        }
        return scope;
    }

    /** Under the lock, or it could undo another thread's drain. */
    private synchronized void wantNoMore(long[] cell, long stamp) {
        if (Seen.stampOf(cell) == stamp) {
            Seen.arm(cell, 0);
        }
    }

    /** Puts the tally on the list for the next drain. */
    void list(Tally tally) {
        if (!tally.listed) {
            if (listedCount == listed.length) {
                listed = Arrays.copyOf(listed, listedCount * 2);
            }
            listed[listedCount++] = tally;
            tally.listed = true;
        }
    }

    private long newStamp() {
        if (nextStamp == stampsEnd) {
            synchronized (STAMP_LOCK) {
                nextStamp = stampsGiven;
                stampsEnd = stampsGiven += STAMPS_PER_BLOCK;
            }
        }
        return nextStamp++ * STAMP_STEP;
    }

    private Tally tallyOf(int method) {
        Tally tally = tallies[slot(tallies, method)];
        return tally != null ? tally : newTally(method);
    }

    @DontInline
    private Tally newTally(int method) {
        if (tallyCount * 2 >= tallies.length) {
            Tally[] larger = new Tally[tallies.length * 2];
            for (Tally old : tallies) {
                if (old != null) {
                    larger[slot(larger, old.method)] = old;
                }
            }
            tallies = larger;
        }
        Tally tally = new Tally(method);
        tallies[slot(tallies, method)] = tally;
        tallyCount++;
        return tally;
    }

    /** Where the method's tally is, or would go. */
    private static int slot(Tally[] table, int method) {
        int mask = table.length - 1;
        int slot = method * 0x9E3779B9 >>> 9 & mask;
        while (table[slot] != null && table[slot].method != method) {
            slot = slot + 1 & mask;
        }
        return slot;
    }

    private void listMarked() {
        if (this == Lead.lane) {
            Lead.listMarked();
        }
    }

    @DontInline
    synchronized void noteAssertion() {
        listMarked();
        for (int index = 0; index < listedCount; index++) {
            listed[index].noteAssertion();
        }
    }

    /**
     * Records the work since the last drain, and charges what follows to {@code successor}.
     *
     * @param successor null to go idle. Otherwise the tallies stay listed, for methods that are still running.
     */
    @DontInline
    synchronized void drain(Scope successor) {
        listMarked();
        int end = 0;
        for (int index = 0; index < listedCount; index++) {
            Tally tally = listed[index];
            if (end + tally.packedSize() > packed.length) {
                packed = Arrays.copyOf(packed, 2 * (end + tally.packedSize()));
            }
            end = tally.pack(charged, packed, end);
        }
        if (end > 0) {
            charged.record(packed, end);
        }
        for (int index = 0, at = 0; at < end; index++) {
            if (listed[index].isPackedAt(packed, at)) {
                at = listed[index].forget(packed, at);
            }
        }
        while (successor == null && listedCount > 0) {
            listed[--listedCount].listed = false;
        }
        charged = successor;
    }

    /** Records what methods did after their scope was drained. The lane must be idle. */
    synchronized void sweep(Scope scope) {
        charged = scope;
        for (Tally tally : tallies) {
            if (tally != null) {
                list(tally);
            }
        }
        drain(null);
    }
}
