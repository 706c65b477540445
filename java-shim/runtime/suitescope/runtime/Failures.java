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

    private void add(Throwable thrown, boolean suppressed) {
        if (thrown == null || seen.size() == MAX_THROWABLES || wasSeen(thrown)) {
            return;
        }
        seen.add(thrown);
        String message = null;
        String frames = "";
        Throwable cause = null;
        try {
            cause = thrown.getCause();
            frames = framesOf(thrown);
            message = thrown.getMessage();
        } catch (Throwable broken) {
            // These methods are the user's, and the type alone still decides the outcome.
        }
        fields.add(suppressed ? "" : null);
        fields.add(typesOf(thrown));
        fields.add(shortened(message));
        fields.add(frames);
        add(cause, false);
        for (Throwable other : thrown.getSuppressed()) {
            add(other, true);
        }
    }

    /** Causes can form a circle. It compares by identity, since {@code equals} is the user's. */
    private boolean wasSeen(Throwable thrown) {
        for (Throwable earlier : seen) {
            if (earlier == thrown) {
                return true;
            }
        }
        return false;
    }

    private static String typesOf(Throwable thrown) {
        StringBuilder types = new StringBuilder();
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
            types.append(type.getName()).append('\n');
        }
        return types.toString();
    }

    private static String framesOf(Throwable thrown) {
        StringBuilder frames = new StringBuilder();
        StackTraceElement[] trace = thrown.getStackTrace();
        for (int index = 0; index < Math.min(trace.length, MAX_FRAMES); index++) {
            frames.append(trace[index]).append('\n');
        }
        return frames.toString();
    }

    private static String shortened(String message) {
        if (message == null || message.length() <= MAX_MESSAGE) {
            return message;
        }
        return message.substring(0, MAX_MESSAGE) + " [cut, of " + message.length() + " characters]";
    }
}
