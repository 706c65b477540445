package suitescope.runtime;

import java.util.Arrays;

/** The events of Spring's cache of test contexts. A context's start-up serves each class that gets that context. */
final class Spring {
    /** Only a mock could have a longer line of ancestors. */
    private static final int MAX_CONTEXTS = 32;
    private static final Object CONTEXT = new Object();
    private static final Getter PARENT = new Getter("getParent", "Lorg/springframework/context/ApplicationContext;");

    private Spring() {}

    /** A test class asks for its context, which may be in the cache. */
    static void loadingBegins() {
        Scopes.push(new Scope(Scope.STARTUP, "", CONTEXT));
    }

    /** {@code result} is the context, or what was thrown. Then the scope stays start-up that any class may depend on. */
    static void loadingEnds(Object result) {
        Scope scope = Scopes.leave(CONTEXT);
        if (scope != null && result != null && !(result instanceof Throwable)) {
            Agent.context(scope.id, askingClass(), withAncestors(result));
        }
    }

    /** Empty where no test class is running, or where a static initialiser may keep the context for others. */
    private static String askingClass() {
        for (Scope scope = Lanes.current().top; scope != null; scope = scope.below) {
            if (scope.kind == Scope.INITIALIZER) {
                return "";
            }
            if (scope.kind == Scope.FIXTURE || scope.ownsThreads()) {
                return scope.className;
            }
        }
        return "";
    }

    /** A context that comes from the cache brings its ancestors, and nobody asks for those. */
    private static int[] withAncestors(Object context) {
        int[] hashes = new int[MAX_CONTEXTS];
        int count = 0;
        for (Object next = context; next != null && count < MAX_CONTEXTS; next = PARENT.of(next)) {
            hashes[count++] = System.identityHashCode(next);
        }
        return Arrays.copyOf(hashes, count);
    }
}
