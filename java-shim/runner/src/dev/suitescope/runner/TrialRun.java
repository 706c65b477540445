package dev.suitescope.runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Runs a trial's one test on its framework, and makes one outcome of the {@link Events} that follow. */
final class TrialRun implements Runnable, Consumer<String> {
    private static final String SELECTORS = "org.junit.platform.engine.discovery.DiscoverySelectors";

    private final Trial trial;
    private final World world;
    private final Selection selection;
    /** For each open class or test, whether it is a test that ours depends on. */
    private final Deque<Boolean> open = new ArrayDeque<>();
    private String outcome = "absent";
    private String thrown = "";

    TrialRun(Trial trial, World world, Selection selection) {
        this.trial = trial;
        this.world = world;
        this.selection = selection;
    }

    /** {@code passed}, {@code failed}, {@code skipped}, or {@code absent} if the framework found no such test. */
    synchronized String outcome() {
        return outcome;
    }

    /** The class of the first failure. */
    synchronized String thrown() {
        return thrown;
    }

    @Override
    public void run() {
        boolean hasMethod = !trial.method.isEmpty();
        selection.set("whole", hasMethod ? Collections.emptyList() : trial.hosts);
        selection.set("only", Collections.singletonList(trial.type + "#" + trial.method));
        try {
            if (trial.framework.equals("testng")) {
                TestNg.run(trial.hosts, selection);
            } else if (trial.framework.equals("platform")) {
                runOnPlatform(Reflect.type(trial.hosts.get(0)));
            } else if (trial.framework.equals("junit4")) {
                runOnJUnit4(Reflect.type(trial.hosts.get(0)));
            } else {
                JUnit3.run(Reflect.type(trial.hosts.get(0)), selection);
            }
        } catch (Throwable failure) {
            fail(failure.getClass().getName());
        }
    }

    /** Building a runner takes longer than most tests. JUnit's own runs none of the project's code for that, and keeps no state. */
    private void runOnJUnit4(Class<?> host) {
        for (Annotation annotation : host.getAnnotations()) {
            if (annotation.annotationType().getName().equals("org.junit.runner.RunWith")) {
                JUnit4.run(host, selection);
                return;
            }
        }
        world.prepared(host.getName() + "#" + trial.method, () -> JUnit4.prepare(host.getName(), host, selection)).run();
    }

    /** Discovering a whole class takes longer than most tests, so that is the second choice. */
    private void runOnPlatform(Class<?> host) {
        Platform platform = world.platform(selection);
        Object selector = selector();
        if (selector != null) {
            platform.run(host, selector);
        }
        if (outcome().equals("absent") && !trial.method.isEmpty()) {
            platform.run(host);
        }
    }

    /** Null where the test is not named after a method of its class. */
    private Object selector() {
        if (trial.method.isEmpty()) {
            return Reflect.callStatic(Reflect.type(SELECTORS), "selectUniqueId", trial.parameters);
        }
        try {
            Class<?> type = Class.forName(trial.type, false, world.loader);
            Method method = methodOf(type);
            return method == null ? null : Reflect.callStatic(Reflect.type(SELECTORS), "selectMethod", type, method);
        } catch (ClassNotFoundException inheritedNestedClass) {
            return null;
        }
    }

    private Method methodOf(Class<?> type) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(trial.method) && parametersOf(method).equals(trial.parameters)) {
                    return method;
                }
            }
        }
        return null;
    }

    private static String parametersOf(Method method) {
        StringJoiner list = new StringJoiner(",");
        for (Class<?> parameter : method.getParameterTypes()) {
            list.add(parameter.getTypeName());
        }
        return list.toString();
    }

    @Override
    public synchronized void accept(String event) {
        String[] words = event.split("\t", -1);
        switch (words[0]) {
            case "class":
                open.push(false);
                break;
            case "test":
            case "case":
                open.push(trial.framework.equals("testng") && !(words[1].equals(trial.type) && words[2].equals(trial.method)));
                break;
            case "broken":
                fail(words[2]);
                break;
            case "ignored":
                settle("skipped");
                break;
            case "end":
                open.poll();
                break;
            case "failed":
                if (endsOurs()) {
                    fail(words[1]);
                }
                break;
            case "passed":
            case "skipped":
                if (endsOurs()) {
                    settle(words[0]);
                }
                break;
            default:
                break;
        }
    }

    private boolean endsOurs() {
        return !Boolean.TRUE.equals(open.poll());
    }

    /** Of a test's cases, a failure outweighs a pass, and that a skip. */
    private void settle(String ending) {
        if (outcome.equals("absent") || outcome.equals("skipped")) {
            outcome = ending;
        }
    }

    private synchronized void fail(String type) {
        if (!outcome.equals("failed")) {
            outcome = "failed";
            thrown = type;
        }
    }
}
