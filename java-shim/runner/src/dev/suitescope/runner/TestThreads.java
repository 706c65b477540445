package dev.suitescope.runner;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Waits for a trial's threads by a clock that stands still while they only wait for a core, and finds those that stay. */
final class TestThreads {
    private static final long SAMPLE_MILLISECONDS = 100;
    /** Beyond ten times its own time, a test may be blocked this long. */
    private static final long BLOCKED_GRACE = TimeUnit.SECONDS.toNanos(4);
    /** Likewise for all its time, in a loop whose turns are too slow to use up its steps, or that lies in a library. */
    private static final long BUSY_GRACE = TimeUnit.SECONDS.toNanos(10);
    /** A thread that was told to end gets this long. */
    private static final long PARTING_MILLISECONDS = 100;
    private static final int MOST_LEFTOVERS = 64;

    private final ThreadGroup group = Thread.currentThread().getThreadGroup();
    private final Set<Thread> earlier = Collections.newSetFromMap(new IdentityHashMap<>());

    TestThreads() {
        earlier.addAll(newThreads());
    }

    /** False if the test is taken never to end. */
    boolean await(Thread test, Trial trial, Board board) {
        long blocked = 0;
        long busy = 0;
        long used = 0;
        while (!hasEnded(test, SAMPLE_MILLISECONDS)) {
            List<Thread> threads = newThreads();
            long usedBefore = used;
            used = processorTime(threads);
            long sample = TimeUnit.MILLISECONDS.toNanos(SAMPLE_MILLISECONDS);
            if (isAnyRunning(threads)) {
                busy += Math.max(0, Math.min(sample, used - usedBefore));
            } else {
                blocked += sample;
            }
            long allowed = 10 * trial.ownNanoseconds;
            if (blocked > allowed + BLOCKED_GRACE || blocked + busy > allowed + BUSY_GRACE) {
                return false;
            }
            if (board.isExhausted) {
                return hasEnded(test, 10 * SAMPLE_MILLISECONDS);
            }
        }
        return true;
    }

    /** Makes the world's code throw. False if the test does not come back to that code, or goes on all the same. */
    boolean stop(Thread test, Board board) {
        board.close();
        return hasEnded(test, PARTING_MILLISECONDS);
    }

    /** Whether the last trial left a thread running. If that {@code matters}, each gets a moment to end. */
    boolean hasLeftovers(boolean matters) {
        boolean hasAny = false;
        for (Thread thread : newThreads()) {
            if (hasAny || !matters || !hasEnded(thread, PARTING_MILLISECONDS)) {
                hasAny = true;
                earlier.add(thread);
            }
        }
        return hasAny;
    }

    boolean areTooMany() {
        if (earlier.size() > MOST_LEFTOVERS) {
            earlier.removeIf(thread -> !thread.isAlive());
        }
        return earlier.size() > MOST_LEFTOVERS;
    }

    private static boolean hasEnded(Thread thread, long milliseconds) {
        try {
            thread.join(milliseconds);
        } catch (InterruptedException byATest) {
            return !thread.isAlive();
        }
        return !thread.isAlive();
    }

    private List<Thread> newThreads() {
        Thread[] all = new Thread[group.activeCount() + 16];
        List<Thread> threads = new ArrayList<>();
        for (int i = group.enumerate(all) - 1; i >= 0; i--) {
            if (!earlier.contains(all[i])) {
                threads.add(all[i]);
            }
        }
        return threads;
    }

    private static long processorTime(List<Thread> threads) {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        long sum = 0;
        for (Thread thread : threads) {
            sum += Math.max(0, bean.getThreadCpuTime(thread.getId()));
        }
        return sum;
    }

    /** A thread that waits for a socket or a pipe counts as runnable too, but is in native code. */
    private static boolean isAnyRunning(List<Thread> threads) {
        for (Thread thread : threads) {
            ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
            if (info != null && info.getThreadState() == Thread.State.RUNNABLE && !info.isInNative()) {
                return true;
            }
        }
        return false;
    }
}
