package suitescope.runtime;

/** The events of the project's static initialisers. Their work belongs to no test, since only the first would get it. */
final class Initializers {
    private Initializers() {}

    static void begins(Object className) {
        // The name is a constant, so the end brings the very same string, and it can be the key.
        Scopes.push(new Scope(Scope.INITIALIZER, (String) className, className));
    }

    /** {@code thrown} is null if it returned. */
    static void ends(Object thrown, Object className) {
        Scopes.leave(className);
        if (thrown != null) {
            Agent.initializerFailed((String) className, Failures.describe((Throwable) thrown));
        }
    }
}
