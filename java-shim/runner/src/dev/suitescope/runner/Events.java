package dev.suitescope.runner;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;

/** Tells suitescope what is running, so that it knows whom to blame for a hang or an exit. Verdicts are the agent's job. */
final class Events {
    /** Sets our lines apart from what native code or a child process writes to the same stream. */
    private static final String MARK = "\n\1suitescope\t";

    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

    private Events() {}

    /** The JVM waits for work. */
    static void idle() {
        send("idle");
    }

    /** Work for a class as a whole begins: its loading, its fixtures, its tests. */
    static void enter(String type) {
        send("class\t" + type);
    }

    /** A test begins. It is {@code interleaved} if more of its cases may follow those of other tests. */
    static void start(TestName test, boolean interleaved) {
        send((interleaved ? "case\t" : "test\t") + test.type + "\t" + test.method + "\t" + test.parameters);
    }

    /** The innermost class or test ends. */
    static void end() {
        send("end");
    }

    /** A test is left out, since one that it depends on hung or ended its JVM. */
    static void skipped(TestName test) {
        send("skipped\t" + test.type + "\t" + test.method);
    }

    /** A class cannot be run, for a reason that no framework reports. */
    static void broken(String type, Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        String message = failure.getMessage() == null ? "" : failure.getMessage();
        send("broken\t" + type + "\t" + failure.getClass().getName() + "\t" + escape(message) + "\t" + escape(trace.toString()));
    }

    private static String escape(String text) {
        return text.replace("%", "%25").replace("\t", "%09").replace("\n", "%0A");
    }

    private static synchronized void send(String line) {
        try {
            OUT.write((MARK + line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException nobodyListens) {
            Runtime.getRuntime().halt(1);
        }
    }
}
