import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** As Verdicts, on the JUnit Platform. */
public final class PlatformVerdicts implements TestExecutionListener {
    private final PrintWriter out;
    private Object jacoco;
    private Method dump;

    private PlatformVerdicts(PrintWriter out) throws ReflectiveOperationException {
        this.out = out;
        if (Boolean.getBoolean("jacoco.each")) {
            jacoco = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
            dump = Class.forName("org.jacoco.agent.rt.IAgent").getMethod("dump", boolean.class);
        }
    }

    @Override
    public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.isTest()) {
            out.println(new String[] {"pass ", "skip ", "fail "}[result.getStatus().ordinal()] + test.getUniqueId());
            try {
                if (dump != null) {
                    dump.invoke(jacoco, true);
                }
            } catch (ReflectiveOperationException failed) {
                throw new IllegalStateException(failed);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (String name : Arrays.copyOfRange(args, 1, args.length)) {
            request.selectors(DiscoverySelectors.selectClass(name));
        }
        try (PrintWriter out = new PrintWriter(args[0], "UTF-8")) {
            LauncherFactory.create().execute(request.build(), new PlatformVerdicts(out));
        }
        System.exit(0);
    }
}
