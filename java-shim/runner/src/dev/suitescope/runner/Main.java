package dev.suitescope.runner;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Runs the test classes that suitescope names in a pipe, one instruction a line, with tabs between its words. */
public final class Main {
    private final Selection selection = new Selection();
    private Platform platform;

    private Main() {}

    /** The one argument is the path of the pipe. */
    public static void main(String[] arguments) throws IOException {
        requireReadableClassPath();
        BlockingQueue<String> instructions = listen(new FileInputStream(arguments[0]));
        System.setOut(System.err);
        Main runner = new Main();
        Events.idle();
        for (String instruction = next(instructions); !instruction.equals("exit"); instruction = next(instructions)) {
            List<String> words = Arrays.asList(instruction.split("\t"));
            if (words.get(0).equals("run")) {
                runner.run(words.get(1), words.subList(2, words.size()));
                Thread.currentThread().setContextClassLoader(Main.class.getClassLoader());
                Events.idle();
            } else if (words.get(0).equals("watch-globals")) {
                Events.globals = new Globals(words.subList(1, words.size()));
            } else {
                runner.selection.set(words.get(0), words.subList(1, words.size()));
            }
        }
        if (runner.platform != null) {
            runner.platform.close();
        }
        System.exit(0);
    }

    /** A JVM passes over an entry whose name its locale cannot spell, and the tests would fail for want of its classes. */
    static void requireReadableClassPath() {
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            boolean isGarbled = entry.indexOf('?') >= 0 || entry.indexOf('\uFFFD') >= 0;
            if (isGarbled && !new File(entry).exists()) {
                System.err.println("cannot read the name " + entry + " as " + System.getProperty("sun.jnu.encoding"));
                System.exit(1);
            }
        }
    }

    private void run(String framework, List<String> classes) {
        if (framework.equals("testng")) {
            TestNg.run(classes, selection);
            return;
        }
        String name = classes.get(0);
        try {
            if (framework.equals("platform") && platform == null) {
                platform = new Platform(selection);
            }
            Events.enter(name);
            Class<?> type = Reflect.type(name);
            if (framework.equals("platform")) {
                platform.run(type);
            } else if (framework.equals("junit4")) {
                JUnit4.run(type, selection);
            } else {
                JUnit3.run(type, selection);
            }
        } catch (Throwable failure) {
            Events.broken(name, failure);
        }
    }

    /** Reads on a thread of its own, which ends this JVM when suitescope is gone, even in the middle of a test. */
    static BlockingQueue<String> listen(InputStream in) {
        BlockingQueue<String> instructions = new LinkedBlockingQueue<>();
        Runnable read = () -> {
            try (BufferedReader lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8))) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    instructions.add(line);
                }
            } catch (IOException closed) {
                closed.printStackTrace();
            }
            Runtime.getRuntime().halt(1);
        };
        // Outside the main group, tests that count their threads do not see it.
        Thread reader = new Thread(Thread.currentThread().getThreadGroup().getParent(), read, "suitescope instructions");
        reader.setDaemon(true);
        reader.start();
        return instructions;
    }

    static String next(BlockingQueue<String> instructions) {
        while (true) {
            try {
                return instructions.take();
            } catch (InterruptedException leftByATest) {
                continue;
            }
        }
    }
}
