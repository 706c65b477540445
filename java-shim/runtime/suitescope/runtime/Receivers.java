package suitescope.runtime;

import suitescope.jdk.DontInline;

/** One test's distinct receivers, as identity hashes by method, shared by its threads. It holds no object. */
final class Receivers {
    /** The most that are counted per method; 0 for none. */
    static final int CAP = Agent.receiverCap();

    private static final long METHOD_BITS = -1L << 32;

    /** Method + 1 in the high half, and a hash in the low. Read without the lock, where a miss is harmless. */
    private long[] pairs = new long[32];
    private int pairCount;
    /** Method + 1 in the high half, and its count in the low. */
    private long[] counts = new long[32];
    private int methodCount;

    /** Returns false once the method wants no more. */
    boolean add(int method, int hash) {
        long pair = (method + 1L) << 32 | hash & 0xFFFFFFFFL;
        long[] table = pairs;
        return table[slot(table, pair, -1L)] == pair || insert(pair);
    }

    synchronized int count(int method) {
        return (int) counts[slot(counts, (method + 1L) << 32, METHOD_BITS)];
    }

    private synchronized boolean insert(long pair) {
        if (pairCount * 2 >= pairs.length) {
            pairs = grown(pairs, -1L);
        }
        if (methodCount * 2 >= counts.length) {
            counts = grown(counts, METHOD_BITS);
        }
        int pairSlot = slot(pairs, pair, -1L);
        int countSlot = slot(counts, pair & METHOD_BITS, METHOD_BITS);
        int count = (int) counts[countSlot];
        if (count < CAP && pairs[pairSlot] == 0) {
            pairs[pairSlot] = pair;
            pairCount++;
            methodCount += count == 0 ? 1 : 0;
            counts[countSlot] = pair & METHOD_BITS | ++count;
        }
        return count < CAP;
    }

    /** Where the entry whose {@code keyBits} equal {@code key} is, or would go. */
    private static int slot(long[] table, long key, long keyBits) {
        int mask = table.length - 1;
        int slot = (int) (key * 0x9E3779B97F4A7C15L >>> 37) & mask;
        while (table[slot] != 0 && (table[slot] & keyBits) != key) {
            slot = slot + 1 & mask;
        }
        return slot;
    }

    @DontInline
    private static long[] grown(long[] table, long keyBits) {
        long[] larger = new long[table.length * (table.length < 4096 ? 4 : 2)];
        for (long entry : table) {
            if (entry != 0) {
                larger[slot(larger, entry & keyBits, keyBits)] = entry;
            }
        }
        return larger;
    }
}
