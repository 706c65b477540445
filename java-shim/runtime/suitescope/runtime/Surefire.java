package suitescope.runtime;

/** Learns whether Surefire or Failsafe reruns failed tests, which no framework can tell from any other repeat. */
final class Surefire {
    private static final Getter RERUNS = new Getter("getRerunFailingTestsCount", "I");

    private Surefire() {}

    /** Each execution builds a {@code TestRequest} in the JVM that is to run its tests. */
    static void executionBegins(Object request) {
        if (!Tests.isNested(null)) {
            Agent.reruns(RERUNS.intOf(request) > 0);
        }
    }
}
