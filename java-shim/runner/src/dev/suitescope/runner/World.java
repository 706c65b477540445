package dev.suitescope.runner;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One copy of the project's classes, which is put back as it was after each trial.
 *
 * <p>Classes stay initialised, and the objects behind their static fields get the values that the initialisers left. That is
 * as good as new unless an initialiser saw or changed more than its own class. Then the world is spoiled, and is not used again.
 */
final class World implements Board.Listener {
    /** Each holds a description of its whole class, so a large suite's would fill the heap. */
    private static final int MOST_PREPARED = 1000;

    final Board board;
    final ClassLoader loader;

    private final Woven woven;
    private final JvmSettings settings;
    /** Null for the class path's own classes, which serve one trial. */
    private final WorldLoader ownLoader;
    /** These two are by class. */
    private final Board.Work[] initializers;
    private final Snapshot[] snapshots;
    private final List<Snapshot> allSnapshots = new ArrayList<>();
    private final Set<Object> saved = Collections.newSetFromMap(new IdentityHashMap<>());
    private final BitSet passedByInitializers = new BitSet();
    /** The one that has waited longest comes first. */
    private final Map<String, Runnable> preparedTests = new LinkedHashMap<>(16, 0.75f, true);
    private volatile boolean isSpoiled;
    private Platform platform;

    /** {@code only} is the one trial that it serves; null if it serves many. */
    World(Woven woven, JvmSettings settings, Trial only) throws ClassNotFoundException {
        boolean hasOwnLoader = only == null || !only.world.equals("system");
        this.woven = woven;
        this.settings = settings;
        ownLoader = hasOwnLoader ? new WorldLoader(woven) : null;
        loader = hasOwnLoader ? ownLoader : World.class.getClassLoader();
        // Nothing needs to be saved for a next trial.
        isSpoiled = only != null;
        initializers = new Board.Work[woven.classes.size()];
        snapshots = new Snapshot[woven.classes.size()];
        board = new Board(woven.marks, this);
        Board.newest = board;
        Class.forName(WorldLoader.SWITCH, true, loader);
    }

    /** A session may hold the project's own listeners, so each world has one. */
    Platform platform(Selection selection) {
        if (platform == null) {
            platform = new Platform(selection);
        }
        return platform;
    }

    /** What runs the test of this name. It is kept for the next trials. */
    Runnable prepared(String name, Supplier<Runnable> prepare) {
        Runnable test = preparedTests.get(name);
        if (test == null) {
            test = prepare.get();
            preparedTests.put(name, test);
            if (preparedTests.size() > MOST_PREPARED) {
                preparedTests.remove(preparedTests.keySet().iterator().next());
            }
        }
        return test;
    }

    boolean isSpoiled() {
        return isSpoiled;
    }

    @Override
    public void spoil() {
        isSpoiled = true;
    }

    synchronized boolean hasInitializedThrough(int site) {
        return site != Board.NO_SITE && passedByInitializers.get(site);
    }

    @Override
    public synchronized void initialized(int classMark, Board.Work work) {
        Woven.Entry entry = woven.ownerOf(classMark);
        initializers[entry.position] = work;
        for (int note : work.notes) {
            passedByInitializers.set(note >> Board.FLAG_BITS);
        }
        if (isSpoiled) {
            return;
        }
        saveBareStatics();
        BitSet used = classesUsedBy(work);
        for (int other = used.nextSetBit(0); other >= 0; other = used.nextSetBit(other + 1)) {
            if (snapshots[other] != null && !snapshots[other].isIntact()) {
                spoil();
            }
        }
        if (settings.haveOtherSettings()) {
            spoil();
        }
        keep(entry, Snapshot.of(ownLoader.loaded(entry), saved));
    }

    /** The initialisers that a fresh JVM would have run for this work. */
    synchronized List<Board.Work> initializersFor(Board.Work work) {
        List<Board.Work> needed = new ArrayList<>();
        BitSet used = classesUsedBy(work);
        for (int position = used.nextSetBit(0); position >= 0; position = used.nextSetBit(position + 1)) {
            if (initializers[position] != null) {
                needed.add(initializers[position]);
            }
        }
        return needed;
    }

    /** Undoes what the last trial did to static state, or spoils the world. */
    synchronized void restore() {
        try {
            saveBareStatics();
            for (int i = 0; !isSpoiled && i < allSnapshots.size(); i++) {
                if (!allSnapshots.get(i).restore()) {
                    spoil();
                }
            }
        } catch (LinkageError fieldOfAMissingType) {
            spoil();
        }
    }

    private void saveBareStatics() {
        while (!isSpoiled && !ownLoader.unseen.isEmpty()) {
            Woven.Entry entry = ownLoader.unseen.remove();
            keep(entry, Snapshot.ofDefaults(ownLoader.loaded(entry)));
        }
    }

    private void keep(Woven.Entry entry, Snapshot snapshot) {
        if (snapshot == null) {
            spoil();
        } else {
            snapshots[entry.position] = snapshot;
            allSnapshots.add(snapshot);
        }
    }

    private BitSet classesUsedBy(Board.Work work) {
        BitSet used = new BitSet();
        addUsers(work, used);
        return used;
    }

    private void addUsers(Board.Work work, BitSet used) {
        for (int note : work.notes) {
            addOwner(note >> Board.FLAG_BITS, used);
        }
    }

    private void addOwner(int mark, BitSet used) {
        Woven.Entry entry = woven.ownerOf(mark);
        if (entry == null || used.get(entry.position)) {
            return;
        }
        used.set(entry.position);
        for (int supertype : entry.supertypes) {
            addOwner(supertype, used);
        }
        if (initializers[entry.position] != null) {
            addUsers(initializers[entry.position], used);
        }
    }
}
