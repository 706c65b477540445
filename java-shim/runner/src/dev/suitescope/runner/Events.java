package dev.suitescope.runner;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Tells suitescope what is running, so that it knows whom to blame for a hang or an exit, and how each test ends. */
final class Events {
    /** Sets our lines apart from what native code or a child process writes to the same stream. */
    private static final String MARK = "\n\1suitescope\t";

    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

    /** Gets each line in place of suitescope, if it is set. */
    static volatile Consumer<String> listener;

    /** Is checked whenever a test or a class ends, if it is set. */
    static volatile Globals globals;

    private Events() {}

    /** The JVM waits for work. */
    static void idle() {
        sendEnding("idle");
    }

    /** Work for a class as a whole begins: its loading, its fixtures, its tests. */
    static void enter(String type) {
        send("class\t" + type);
    }

    /** A test begins. It is {@code interleaved} if more of its cases may follow those of other tests. */
    static void start(TestName test, boolean interleaved) {
        send((interleaved ? "case\t" : "test\t") + test.type + "\t" + test.method + "\t" + test.parameters);
    }

    /** The innermost class, or test that only holds cases, ends with nothing to tell. */
    static void end() {
        sendEnding("end");
    }

    static void passed() {
        sendEnding("passed");
    }

    /** The innermost test ends on a failed assumption. */
    static void skipped() {
        sendEnding("skipped");
    }

    /** The innermost class or test fails. Only the type is told, since a message may be worked out by program code. */
    static void failed(Throwable thrown) {
        sendEnding("failed\t" + (thrown == null ? "" : thrown.getClass().getName()));
    }

    /** A class fails outside any of its tests. */
    static void classFailed(String type, Throwable thrown) {
        enter(type);
        failed(thrown);
    }

    /** A disabled test, or class, is passed over. */
    static void ignored(TestName test) {
        send("ignored\t" + test.type + "\t" + test.method);
    }

    /** A test is left out, since one that it depends on hung or ended its JVM. */
    static void orphaned(TestName test) {
        send("orphaned\t" + test.type + "\t" + test.method);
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

    private static void sendEnding(String line) {
        if (globals != null) {
            globals.check(name -> send("changed\t" + escape(name)));
        }
        send(line);
    }

    private static void send(String line) {
        if (listener == null) {
            write(line);
        } else {
            listener.accept(line);
        }
    }

    static synchronized void write(String line) {
        try {
            OUT.write((MARK + line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException nobodyListens) {
            Runtime.getRuntime().halt(1);
        }
    }
}
