package suitescope.runtime;

/** A test as its framework names it. The collector makes an id of it. */
final class Name {
    final String className;
    final String method;
    /** Null where the framework does not say. */
    String parameters;
    /** The JUnit Platform's; null elsewhere. */
    String uniqueId;
    /** Differs between two executions of one class. */
    int round;
    /** For TestNG, the identity hash of the test's instance. */
    int instance;
    /** For TestNG, the data provider's row; -1 elsewhere. */
    int row = -1;
    boolean hasCases;

    Name(String className, String method) {
        this.className = className;
        this.method = method;
    }

    /** The method's name without the case that JUnit 4's runners append. */
    String bareMethod() {
        for (int index = 0; uniqueId == null && index < method.length(); index++) {
            if (method.charAt(index) == '[' || method.charAt(index) == '(') {
                return method.substring(0, index);
            }
        }
        return method;
    }

    void record(int scope, boolean isMember) {
        Agent.name(scope, isMember, className, method, parameters, uniqueId, round, instance, row, hasCases);
    }
}
