import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.BitSet;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;

/** Alone FILE MOST_STEPS FRAMEWORK TEST runs one test method, and writes how it ended, its steps, and the probes that it hit. */
public final class Alone {
    private static final BitSet HITS = new BitSet();
    private static String file;
    private static long mostSteps;
    private static long steps;

    /** Classes that Mutator wrote call this on entering a method, and on turning a loop. */
    public static void step() {
        if (++steps > mostSteps) {
            end("endless");
        }
    }

    public static void hit(int probe) {
        HITS.set(probe);
    }

    private static void end(String verdict) {
        try (PrintStream out = new PrintStream(new FileOutputStream(file))) {
            out.println(verdict + " " + steps + " " + HITS.toString().replaceAll("[{},]", ""));
        } catch (IOException unwritable) {
            unwritable.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }

    public static void main(String[] args) throws Exception {
        file = args[0];
        mostSteps = Long.parseLong(args[1]);
        end((args[2].equals("platform") ? OnPlatform.passes(args[3]) : OnJUnit4.passes(args[3])) ? "pass" : "fail");
    }

    private static final class OnPlatform {
        static boolean passes(String test) {
            SummaryGeneratingListener listener = new SummaryGeneratingListener();
            LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
            LauncherFactory.create().execute(request.selectors(DiscoverySelectors.selectMethod(test)).build(), listener);
            return listener.getSummary().getTotalFailureCount() == 0;
        }
    }

    private static final class OnJUnit4 extends Filter {
        private String method;

        static boolean passes(String test) throws ClassNotFoundException {
            OnJUnit4 filter = new OnJUnit4();
            filter.method = test.split("#")[1];
            Class<?> type = Class.forName(test.split("#")[0], false, Alone.class.getClassLoader());
            return new JUnitCore().run(Request.aClass(type).filterWith(filter)).wasSuccessful();
        }

        @Override
        public boolean shouldRun(Description test) {
            return test.getMethodName() == null || test.getMethodName().split("\\[")[0].equals(method);
        }

        @Override
        public String describe() {
            return method;
        }
    }
}
