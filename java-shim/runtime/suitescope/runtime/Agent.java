package suitescope.runtime;

/** The native side. It does all I/O, so that no security manager has a say. */
final class Agent {
    private Agent() {}

    /** The most receivers to count per method and test; 0 for none. */
    static native int receiverCap();

    /** How many probes the rewriter put into the method that has this id. */
    static native int probeCount(int method);

    /** Tests are about to run here: the recording becomes a file, and child JVMs are left alone. */
    static native void beginExecution();

    /** An execution that {@link #beginExecution} announced is over. */
    static native void endExecution();

    /** Says what a scope is that is no test. {@code kind} is a {@code ScopeKind}. */
    static native void scope(int scope, int kind, String className);

    /** The first {@code length} words are what {@link Tally#pack} wrote. */
    static native void work(int scope, long[] words, int length);

    /** Starts a test or, if {@code isMember}, adds it to a group. The rest are the fields of a {@link Name}. */
    static native void name(int scope, boolean isMember, String className, String method, String parameters,
            String uniqueId, int round, int instance, int row, boolean hasCases);

    /** A {@code failure} is what {@link Failures#describe} gives. */
    static native void failed(int scope, String[] failure);

    static native void finished(int scope, long nanoseconds, int ending);

    /** The times are {@link System#nanoTime}'s. {@code within} is a scope, or -1. */
    static native void ended(int scope, int within, long start, long end, boolean asserted);

    /** Tests failed as a whole or, without a {@code failure}, were skipped. */
    static native void group(int scope, String className, int reach, String[] failure);

    static native void initializerFailed(String className, String[] failure);

    /** An execution of the build's test plugin begins, which does or does not run its failed tests again. */
    static native void reruns(boolean areOn);

    /** The scope got these contexts from Spring's cache for this test class. */
    static native void context(int scope, String className, int[] contexts);

    /** Whether a jar or zip file lies in the project. */
    static native boolean watchesArchive(String path);

    /** {@code entry} is null where the archive is only being opened. */
    static native void archiveRead(String path, String entry, int access);

    static native void notice(String message);

    /** A JNI id for an instance method, or 0 if the class has none such. */
    static native long methodId(Class<?> type, String name, String descriptor);

    static native Object callObject(Object target, long method);

    static native int callInt(Object target, long method);

    static native boolean callBoolean(Object target, long method);
}
