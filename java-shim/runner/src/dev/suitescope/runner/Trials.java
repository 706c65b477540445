package dev.suitescope.runner;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;

/** Runs one test at a time, with one mutant or none, as if each had a JVM to itself. It takes instructions as {@link Main} does. */
public final class Trials {
    /** An endless mutant that has filled this much of the heap leaves garbage that is worth collecting at once. */
    private static final long LARGE_HEAP = 256L << 20;

    private final Selection selection = new Selection();
    private final JvmSettings settings = new JvmSettings();
    private final TestThreads threads = new TestThreads();
    private Woven woven;
    /** No mutant has had a say in its initialisers. */
    private World shared;
    /** Its initialisers ran with the mutant of {@link #ownersTrial}. */
    private World owned;
    private Trial ownersTrial;

    private Trials() {}

    /** The one argument is the path of the pipe. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Main.requireReadableClassPath();
        BlockingQueue<String> instructions = Main.listen(new FileInputStream(arguments[0]));
        // The tests' output is dropped, and a fault of our own must not be.
        PrintStream log = System.err;
        Thread.currentThread().setUncaughtExceptionHandler((thread, fault) -> {
            fault.printStackTrace(log);
            Runtime.getRuntime().halt(1);
        });
        Trials trials = new Trials();
        trials.settings.restore();
        Events.idle();
        while (true) {
            List<String> words = Arrays.asList(Main.next(instructions).split("\t"));
            List<String> values = words.subList(1, words.size());
            if (words.get(0).equals("try")) {
                Events.write(trials.run(new Trial(values)));
            } else if (words.get(0).equals("woven")) {
                trials.woven = new Woven(values.get(0));
            } else {
                trials.selection.set(words.get(0), values);
            }
        }
    }

    /** Gives the line that reports it. */
    private String run(Trial trial) throws ClassNotFoundException, IOException {
        World world = worldFor(trial);
        TrialRun run = new TrialRun(trial, world, selection);
        // A new thread has no thread-local values.
        Thread thread = new Thread(run, "main");
        thread.setContextClassLoader(world.loader);
        Reflect.loader = world.loader;
        Events.listener = run;
        world.board.begin(trial);
        long start = System.nanoTime();
        thread.start();
        boolean hasEnded = threads.await(thread, trial, world.board);
        long nanoseconds = System.nanoTime() - start;
        String outcome = world.board.isExhausted ? "exhausted" : hasEnded ? run.outcome() : "overdue";
        Board.Work work = world.board.end(trial);
        if (!hasEnded) {
            world.spoil();
            // A thread that ended later would tell of its failure in the next trial.
            hasEnded = threads.stop(thread, world.board);
        }

        boolean isInInitializers = world.hasInitializedThrough(trial.site);
        boolean canGoOn = tidyUp(world) && hasEnded && !run.thrown().equals(OutOfMemoryError.class.getName());
        boolean isSpoiled = world.isSpoiled();
        if (isSpoiled || world == shared && isInInitializers) {
            discard(world);
        }
        StringBuilder line = new StringBuilder("trial\t").append(outcome);
        line.append('\t').append(run.thrown()).append('\t').append(world.board.wasHit || isInInitializers);
        line.append('\t').append(isSpoiled).append('\t').append(canGoOn).append('\t').append(nanoseconds).append('\t');
        appendNotes(line, work, trial);
        line.append('\t');
        long steps = work.steps;
        for (Board.Work initializer : world.initializersFor(work)) {
            appendNotes(line, initializer, trial);
            line.append(',');
            steps += initializer.steps;
        }
        return line.append('\t').append(steps).toString();
    }

    private World worldFor(Trial trial) throws ClassNotFoundException, IOException {
        if (trial.world.equals("fresh") || trial.world.equals("system")) {
            return new World(trial.woven.isEmpty() ? woven : new Woven(trial.woven), settings, trial);
        }
        if (trial.world.equals("shared") && (shared == null || !shared.hasInitializedThrough(trial.site))) {
            if (shared == null) {
                shared = new World(woven, settings, null);
            }
            return shared;
        }
        if (owned != null && !trial.hasMutantOf(ownersTrial)) {
            discard(owned);
        }
        if (owned == null) {
            owned = new World(woven, settings, null);
            ownersTrial = trial;
        }
        return owned;
    }

    /** False if this JVM is not fit for another trial. */
    private boolean tidyUp(World world) {
        if (threads.hasLeftovers(!world.isSpoiled())) {
            world.spoil();
        }
        world.restore();
        if (world.board.isExhausted && Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() > LARGE_HEAP) {
            System.gc();
        }
        return settings.restore() && !threads.areTooMany();
    }

    private void discard(World world) {
        world.board.close();
        shared = shared == world ? null : shared;
        owned = owned == world ? null : owned;
    }

    /** Only a survey tells of sites. */
    private static void appendNotes(StringBuilder line, Board.Work work, Trial trial) {
        for (int note : work.notes) {
            if (trial.isSurvey || (note & Board.USED) != 0) {
                line.append(note).append(' ');
            }
        }
    }
}
