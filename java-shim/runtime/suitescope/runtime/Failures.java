package suitescope.runtime;

import java.util.ArrayList;
import java.util.List;

/** Flattens a throwable, with its causes and suppressed exceptions, into strings. */
final class Failures {
    private static final int MAX_THROWABLES = 64;
    private static final int MAX_MESSAGE = 1 << 16;
    private static final int MAX_FRAMES = 128;

    private final List<Throwable> seen = new ArrayList<>();
    private final List<String> fields = new ArrayList<>();

    private Failures() {}

    /** Four strings for each throwable: non-null if it was suppressed, its types, its message and its frames. */
    static String[] describe(Throwable thrown) {
        Failures failures = new Failures();
        Scope muted = Scopes.push(new Scope(Scope.MUTED, "", null));
        try {
            failures.add(thrown == null ? new Throwable("the framework gave no reason") : thrown, false);
        } finally {
            Scopes.pop(muted);
        }
        return failures.fields.toArray(new String[0]);
    }

    static boolean isA(Object object, String className) {
        Class<?> type = object == null ? null : object.getClass();
        while (type != null && !type.getName().equals(className)) {
            type = type.getSuperclass();
        }
        return type != null;
    }

    private void add(Throwable thrown, boolean suppressed) {
        for (Throwable earlier : seen) {
            if (earlier == thrown) {
                return;
            }
        }
        if (thrown == null || seen.size() == MAX_THROWABLES) {
            return;
        }
        seen.add(thrown);
        StringBuilder types = new StringBuilder();
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
            types.append(type.getName()).append('\n');
        }
        String message = null;
        StringBuilder frames = new StringBuilder();
        Throwable cause = null;
        try {
            cause = thrown.getCause();
            StackTraceElement[] trace = thrown.getStackTrace();
            for (int index = 0; index < Math.min(trace.length, MAX_FRAMES); index++) {
                frames.append(trace[index]).append('\n');
            }
            message = thrown.getMessage();
        } catch (Throwable broken) {
            // These methods are the user's, and the type alone still decides the outcome.
        }
        fields.add(suppressed ? "" : null);
        fields.add(types.toString());
        fields.add(message == null || message.length() <= MAX_MESSAGE ? message
                : message.substring(0, MAX_MESSAGE) + " [cut, of " + message.length() + " characters]");
        fields.add(frames.toString());
        add(cause, false);
        for (Throwable other : thrown.getSuppressed()) {
            add(other, true);
        }
    }
}
