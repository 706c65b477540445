package suitescope.runtime;

/** One thread's cell for one method, with what the drain remembers about it. */
final class Tally {
    // The words that precede a tally's probes in a work record.
    private static final int METHOD = 0;
    private static final int CALLS = 1;
    private static final int CALLS_BEFORE_ASSERTION = 2;
    private static final int RECEIVERS = 3;
    private static final int PROBE_WORDS = 4;
    private static final int FIGURES = 5;

    final int method;
    final long[] cell;
    /** Whether it is on its lane's list for the next drain. */
    boolean listed;
    /** The next tally that marks the same card of {@link Lead}. */
    Tally nextOnCard;
    /** The count when it was last drained. */
    private long drained;
    /** Of the calls since then, those made before the test's first assertion. */
    private long beforeAssertion;

    Tally(int method) {
        this.method = method;
        this.cell = new long[Probes.FIRST_PROBE + Agent.probeCount(method)];
    }

    boolean hasNewCalls() {
        return cell[Probes.CALLS] != drained;
    }

    void noteAssertion() {
        beforeAssertion = cell[Probes.CALLS] - drained;
    }

    int packedSize() {
        return FIGURES + (cell.length - Probes.FIRST_PROBE + 63) / 64;
    }

    /** Disarms the cell, and copies its news to {@code out}. Returns where the next tally goes. */
    int pack(Scope scope, long[] out, int at) {
        Seen.disarm(cell);
        cell[Probes.ARMED] = 0;
        long calls = cell[Probes.CALLS] - drained;
        long news = calls;
        int end = at + FIGURES;
        for (int first = Probes.FIRST_PROBE; first < cell.length; first += 64) {
            long word = 0;
            for (int probe = Math.min(first + 64, cell.length) - 1; probe >= first; probe--) {
                word = word << 1 | cell[probe];
            }
            out[end++] = word;
            news |= word;
        }
        out[at + METHOD] = method;
        out[at + CALLS] = calls;
        out[at + CALLS_BEFORE_ASSERTION] = scope.asserted ? beforeAssertion : calls;
        out[at + RECEIVERS] = scope.receivers == null ? 0 : scope.receivers.count(method);
        out[at + PROBE_WORDS] = end - at - FIGURES;
        return news == 0 ? at : end;
    }

    /** Whether what was packed at this place is its own. A tally without news packs nothing. */
    boolean isPackedAt(long[] packed, int at) {
        return packed[at + METHOD] == method;
    }

    /** Forgets just what {@link #pack} copied, as the cell's thread may have gone on since. */
    int forget(long[] packed, int at) {
        drained += packed[at + CALLS];
        beforeAssertion = 0;
        int end = at + FIGURES + (int) packed[at + PROBE_WORDS];
        for (int index = at + FIGURES, first = Probes.FIRST_PROBE; index < end; index++, first += 64) {
            for (long word = packed[index]; word != 0; word &= word - 1) {
                cell[first + Long.numberOfTrailingZeros(word)] = 0;
            }
        }
        return end;
    }
}
