package suitescope.runtime;

import java.nio.ByteBuffer;
import suitescope.jdk.DontInline;
import suitescope.jdk.Stable;
import suitescope.numbers.Cell;

/**
 * The cells of the lead thread: the first to run tests, which in most suites runs them all.
 *
 * <p>The JIT takes these cells for constants. An entry without a receiver does not arm its cell, since that needs a call,
 * and even a call that is never made keeps the JIT from much of its work. It marks a card, which each drain looks at. So
 * nothing wakes the lead lane, and it is never left idle.
 */
final class Lead {
    /** Later methods are counted as on any other thread. */
    static final int METHODS = Cell.LEAD_METHODS;
    /** By method id. Not declared as arrays, or the JIT would take their figures for constants too. */
    @Stable
    static final Object[] CELLS = new Object[METHODS];

    static final int CARD_BITS = 4;
    static final byte[] MARKS = new byte[METHODS >> CARD_BITS];
    /** Reads eight marks at once. */
    private static final ByteBuffer MARK_WORDS = ByteBuffer.wrap(MARKS);
    /** By card, the first of the tallies that mark it. Guarded by the lane, as is the count. */
    private static final Tally[] FIRST_ON_CARD = new Tally[MARKS.length];
    private static int cardsInUse;

    /** Set once, with {@link Probes#leadThread}. */
    static Lane lane;

    private Lead() {}

    /** Has the JVM link the reading of marks. */
    static void prepare() {
        MARK_WORDS.getLong(0);
    }

    /** Needs the lane's lock. It makes no call, so it cannot fail half done. */
    static void adopt(Tally tally, boolean hasReceiver) {
        if (!hasReceiver) {
            int card = tally.method >>> CARD_BITS;
            tally.nextOnCard = FIRST_ON_CARD[card];
            FIRST_ON_CARD[card] = tally;
            cardsInUse = card < cardsInUse ? cardsInUse : card + 1;
        }
        CELLS[tally.method] = tally.cell;
    }

    /** Lists the tallies that were entered without being armed. Needs the lane's lock. */
    @DontInline
    static void listMarked() {
        for (int first = 0, end = cardsInUse; first < end; first += Long.BYTES) {
            if (MARK_WORDS.getLong(first) != 0) {
                for (int card = first; card < first + Long.BYTES; card++) {
                    if (MARKS[card] != 0) {
                        listCard(card);
                    }
                }
            }
        }
    }

    private static void listCard(int card) {
        // Cleared first, as the lead thread may be marking it.
        MARKS[card] = 0;
        try {
            for (Tally tally = FIRST_ON_CARD[card]; tally != null; tally = tally.nextOnCard) {
                if (tally.hasNewCalls()) {
                    lane.list(tally);
                }
            }
        } catch (VirtualMachineError full) {
            MARKS[card] = 1;
            throw full;
        }
    }
}
