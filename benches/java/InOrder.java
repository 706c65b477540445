import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.MethodOrdererContext;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/**
 * InOrder TESTS VERDICTS runs the {@code class#method}s in the file TESTS, in that order, on plain JUnit 4 or Jupiter. It
 * shares no code with suitescope's runner, whose answers it checks.
 */
public final class InOrder {
    private static PrintWriter out;
    /** Of the class that is running. */
    private static List<String> methods;

    public static void main(String[] args) throws Exception {
        Map<String, List<String>> classes = new LinkedHashMap<>();
        for (String test : Files.readAllLines(Paths.get(args[0]))) {
            String[] parts = test.split("[#(]");
            classes.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(parts[1]);
        }
        out = new PrintWriter(Files.newBufferedWriter(Paths.get(args[1])), true);
        boolean hasJupiter = InOrder.class.getResource("/org/junit/jupiter/engine/JupiterTestEngine.class") != null;
        for (String name : classes.keySet()) {
            Class<?> type = Class.forName(name, false, InOrder.class.getClassLoader());
            methods = classes.get(name);
            if (!hasJupiter || !Jupiter.run(type)) {
                Four.run(type);
            }
        }
        System.exit(0);
    }

    /** With no method, the class has failed as a whole. */
    static void note(String verdict, Class<?> type, String method) {
        for (String each : methods) {
            if (method == null || method.equals(each)) {
                out.println(verdict + " " + type.getName() + "#" + each);
            }
        }
    }

    static final class Four {
        static void run(Class<?> type) {
            JUnitCore junit = new JUnitCore();
            junit.addListener(new RunListener() {
                @Override
                public void testFailure(Failure failure) {
                    String method = methodOf(failure.getDescription());
                    note("fail", type, methods.contains(method) ? method : null);
                }

                @Override
                public void testFinished(Description test) {
                    note("ran", type, methodOf(test));
                }
            });
            Filter listed = new Filter() {
                @Override
                public boolean shouldRun(Description test) {
                    return !test.isTest() || methods.contains(methodOf(test));
                }

                @Override
                public String describe() {
                    return "the listed tests";
                }
            };
            junit.run(Request.aClass(type).filterWith(listed).sortWith(Comparator.comparing(it -> methods.indexOf(methodOf(it)))));
        }

        static String methodOf(Description test) {
            return String.valueOf(test.getMethodName()).split("[\\[(]")[0];
        }
    }

    public static final class Jupiter implements MethodOrderer {
        /** Says whether the class has any of the tests. */
        static boolean run(Class<?> type) {
            PostDiscoveryFilter listed = test -> FilterResult.includedIf(test.getSource()
                    .filter(it -> it instanceof MethodSource && ((MethodSource) it).getClassName().equals(type.getName()))
                    .map(it -> methods.contains(((MethodSource) it).getMethodName()))
                    .orElse(false));
            boolean[] hasTests = {false};
            TestExecutionListener listener = new TestExecutionListener() {
                @Override
                public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                    Object source = test.getSource().orElse(null);
                    String method = source instanceof MethodSource ? ((MethodSource) source).getMethodName() : null;
                    boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
                    if (hasFailed || method != null) {
                        hasTests[0] = true;
                        note(hasFailed ? "fail" : "ran", type, method);
                    }
                }
            };
            LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
                    .selectors(DiscoverySelectors.selectClass(type))
                    .filters(listed, org.junit.platform.launcher.EngineFilter.includeEngines("junit-jupiter"))
                    .configurationParameter("junit.jupiter.testmethod.order.default", Jupiter.class.getName())
                    .build(), listener);
            return hasTests[0];
        }

        @Override
        public void orderMethods(MethodOrdererContext context) {
            context.getMethodDescriptors().sort(Comparator.comparing(it -> methods.indexOf(it.getMethod().getName())));
        }
    }
}
