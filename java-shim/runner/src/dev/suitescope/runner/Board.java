package dev.suitescope.runner;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * The state behind one world's {@link Switch}: which mutant is on, how many steps are left, and which marks were passed.
 *
 * <p>A mark is the number of a class, a method or a site. It is armed until it has nothing more to tell.
 */
public final class Board {
    static final int NO_SITE = -1;
    /** A note is a mark, shifted by this, with the flags below. */
    static final int FLAG_BITS = 4;
    private static final int FIRST_DIFFERS = 1;
    private static final int SECOND_DIFFERS = 2;
    private static final int REACHED = 4;
    static final int USED = 8;
    private static final Error ENDLESS = new Endless();

    /** For the next copy of {@link Switch} that is initialised. */
    public static volatile Board newest;

    public final boolean[] armed;
    /** Threads may lose each other's steps, which only delays the end of an endless mutant. */
    public long stepsLeft = Long.MAX_VALUE;
    volatile boolean isExhausted;
    /** Whether the mutant's site was reached. */
    boolean wasHit;

    private final Listener listener;
    private final byte[] flags;
    private final Deque<Interrupted> interrupted = new ArrayDeque<>();
    private int[] passed = new int[256];
    private int passedCount;
    /** So that arming them again costs no more than the trial did, however large the program is. */
    private int[] disarmed = new int[256];
    private int disarmedCount;
    private int site = NO_SITE;
    private boolean isFirstOfSite;
    private boolean isSurvey;
    private boolean notesSites;

    /** Hears of static initialisers. */
    interface Listener {
        void initialized(int classMark, Work work);

        /** The world can no longer be made as good as new. */
        void spoil();
    }

    /** What a trial or a static initialiser did, less the initialisers that it set off. */
    static final class Work {
        final int[] notes;
        final long steps;

        Work(int[] notes, long steps) {
            this.notes = notes;
            this.steps = steps;
        }
    }

    /** The work that waits while a class is initialised. */
    private static final class Interrupted {
        final int classMark;
        final int[] notes;
        final long stepsLeft;

        Interrupted(int classMark, int[] notes, long stepsLeft) {
            this.classMark = classMark;
            this.notes = notes;
            this.stepsLeft = stepsLeft;
        }
    }

    private static final class Endless extends Error {
        private static final long serialVersionUID = 1;

        Endless() {
            super("suitescope stopped a mutant that does not end", null, false, false);
        }
    }

    Board(int marks, Listener listener) {
        this.listener = listener;
        armed = new boolean[marks];
        flags = new byte[marks];
        Arrays.fill(armed, true);
    }

    /** A survey has no mutant, and notes at each site which of its mutants would have made a difference. */
    synchronized void begin(Trial trial) {
        site = trial.site;
        isFirstOfSite = trial.isFirstOfSite;
        isSurvey = trial.isSurvey;
        notesSites = isSurvey;
        stepsLeft = trial.mostSteps;
        isExhausted = false;
        wasHit = false;
        armAll();
    }

    synchronized Work end(Trial trial) {
        while (!interrupted.isEmpty()) {
            listener.spoil();
            resume(interrupted.pop());
        }
        return new Work(takeNotes(), trial.mostSteps - stepsLeft);
    }

    /** From here on, the world's code only throws. */
    void close() {
        stepsLeft = -1;
    }

    public void exhaust() {
        isExhausted = true;
        throw ENDLESS;
    }

    public void use(int mark) {
        note(mark, USED);
        disarm(mark);
    }

    /** For a site with one mutant: whether that is on, and gives another value here. */
    public boolean fires(int at, boolean differs) {
        return firesEither(at, differs, differs);
    }

    public boolean firesEither(int at, boolean firstDiffers, boolean secondDiffers) {
        if (notesSites) {
            note(at, REACHED | (firstDiffers ? FIRST_DIFFERS : 0) | (secondDiffers ? SECOND_DIFFERS : 0));
        }
        if (at == site) {
            wasHit = true;
            return isFirstOfSite ? firstDiffers : secondDiffers;
        }
        if (!notesSites || flags[at] == (REACHED | FIRST_DIFFERS | SECOND_DIFFERS)) {
            disarm(at);
        }
        return false;
    }

    public boolean isFirstOfSite() {
        return isFirstOfSite;
    }

    /** An initialiser's notes are kept apart, as they hold for every later test that uses its class. */
    public synchronized void beginInitializer(int classMark) {
        note(classMark, USED);
        interrupted.push(new Interrupted(classMark, takeNotes(), stepsLeft));
        if (!notesSites) {
            notesSites = true;
            armAll();
        }
    }

    public void endInitializer(int classMark, boolean succeeded) {
        try {
            Work work = takeInitializersWork(classMark);
            // The listener may load classes, for which another thread may hold a lock while it waits for this one.
            if (work != null) {
                listener.initialized(classMark, work);
            }
            if (work == null || !succeeded) {
                listener.spoil();
            }
        } catch (StackOverflowError | OutOfMemoryError | LinkageError | RuntimeException trouble) {
            listener.spoil();
        }
    }

    /** Null if two threads initialise classes at once. Their notes then end up as the trial's own. */
    private synchronized Work takeInitializersWork(int classMark) {
        if (interrupted.isEmpty() || interrupted.peek().classMark != classMark) {
            return null;
        }
        Interrupted outer = interrupted.pop();
        Work work = new Work(takeNotes(), outer.stepsLeft - stepsLeft);
        resume(outer);
        return work;
    }

    private void resume(Interrupted outer) {
        for (int note : outer.notes) {
            note(note >> FLAG_BITS, note & (1 << FLAG_BITS) - 1);
        }
        notesSites = isSurvey || !interrupted.isEmpty();
    }

    private synchronized void disarm(int mark) {
        if (disarmedCount == disarmed.length) {
            disarmed = Arrays.copyOf(disarmed, disarmedCount * 2);
        }
        disarmed[disarmedCount++] = mark;
        armed[mark] = false;
    }

    private void armAll() {
        while (disarmedCount > 0) {
            armed[disarmed[--disarmedCount]] = true;
        }
    }

    private void note(int mark, int news) {
        if ((flags[mark] & news) != news) {
            add(mark, news);
        }
    }

    private synchronized void add(int mark, int news) {
        if (flags[mark] == 0) {
            if (passedCount == passed.length) {
                passed = Arrays.copyOf(passed, passedCount * 2);
            }
            passed[passedCount++] = mark;
        }
        flags[mark] |= (byte) news;
    }

    /** Arms the passed marks again. */
    private int[] takeNotes() {
        int[] notes = new int[passedCount];
        for (int i = 0; i < notes.length; i++) {
            int mark = passed[i];
            notes[i] = mark << FLAG_BITS | flags[mark];
            flags[mark] = 0;
            armed[mark] = true;
        }
        passedCount = 0;
        return notes;
    }
}
