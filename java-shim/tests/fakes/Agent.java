package suitescope.runtime;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import suitescope.numbers.Ending;

/** Keeps as lines of text what the real one would record, and calls getters by reflection. */
final class Agent {
    static final int RECEIVER_CAP = 3;
    static final int PROBES = 70;
    static final List<String> LINES = new ArrayList<>();

    private static final String[] KINDS = {"unowned", "startup", "fixture", "initializer"};
    private static final Map<Integer, String> SCOPE_NAMES = new HashMap<>();
    private static final List<Method> GETTERS = new ArrayList<>();

    private Agent() {}

    private static synchronized void note(int scope, String what) {
        LINES.add(SCOPE_NAMES.get(scope) + ": " + what);
    }

    static int receiverCap() {
        return RECEIVER_CAP;
    }

    static int probeCount(int method) {
        return PROBES;
    }

    static void beginExecution() {}

    static void endExecution() {}

    static void ended(int scope, int within, long start, long end, boolean asserted) {}

    static synchronized void scope(int scope, int kind, String className) {
        SCOPE_NAMES.put(scope, (KINDS[kind] + " " + className).trim());
    }

    /** As "m7 x2", and then what is out of the ordinary. */
    static void work(int scope, long[] words, int length) {
        for (int at = 0; at < length; at += 5 + (int) words[at + 4]) {
            StringBuilder line = new StringBuilder("m" + words[at] + " x" + words[at + 1]);
            line.append(words[at + 2] == words[at + 1] ? "" : " before=" + words[at + 2]);
            line.append(words[at + 3] == 0 ? "" : " receivers=" + words[at + 3]);
            for (int probe = 0; probe < PROBES; probe++) {
                line.append((words[at + 5 + probe / 64] >> probe & 1) == 0 ? "" : " p" + probe);
            }
            note(scope, line.toString());
        }
    }

    static synchronized void name(int scope, boolean isMember, String className, String method, String parameters,
            String uniqueId, int round, int instance, int row, boolean hasCases) {
        if (isMember) {
            note(scope, "has " + method);
        } else {
            SCOPE_NAMES.put(scope, className + "." + method);
        }
    }

    static void failed(int scope, String[] failure) {
        note(scope, "failed with " + failure[2]);
    }

    static void finished(int scope, long nanoseconds, int ending) {
        note(scope, ending == Ending.DONE ? "done" : ending == Ending.SKIPPED ? "skipped" : "retried");
    }

    static synchronized void group(int scope, String className, int reach, String[] failure) {
        SCOPE_NAMES.put(scope, "group " + className);
        note(scope, failure == null ? "skipped" : "failed with " + failure[2]);
    }

    static void initializerFailed(String className, String[] failure) {
        LINES.add(className + " threw " + failure[2]);
    }

    static void reruns(boolean areOn) {
        LINES.add("reruns " + areOn);
    }

    static void context(int scope, String className, int[] contexts) {
        LINES.add("'" + className + "' gets " + contexts.length);
    }

    static boolean watchesArchive(String path) {
        return path.contains("project");
    }

    static void archiveRead(String path, String entry, int access) {
        note(Scopes.reader(), "reads " + path);
    }

    static void notice(String message) {
        LINES.add(message);
    }

    static long methodId(Class<?> type, String name, String descriptor) {
        try {
            GETTERS.add(type.getDeclaredMethod(name));
            return GETTERS.size();
        } catch (NoSuchMethodException missing) {
            return 0;
        }
    }

    static Object callObject(Object target, long method) {
        try {
            return GETTERS.get((int) method - 1).invoke(target);
        } catch (ReflectiveOperationException broken) {
            throw new IllegalStateException(broken);
        }
    }

    static int callInt(Object target, long method) {
        return (Integer) callObject(target, method);
    }

    static boolean callBoolean(Object target, long method) {
        return (Boolean) callObject(target, method);
    }
}
