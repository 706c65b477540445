package suitescope.runtime;

/** The events of Spring's cache of test contexts. A context's start-up serves later tests too, so it is no test's work. */
final class Spring {
    private static final Object CONTEXT = new Object();

    private Spring() {}

    static void loadingBegins() {
        Scopes.push(new Scope(Scope.STARTUP, "", CONTEXT));
    }

    static void loadingEnds() {
        Scopes.leave(CONTEXT);
    }
}
