package dev.suitescope.runner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs classes on TestNG. They run together, since suite fixtures and dependencies reach across classes. */
final class TestNg {
    /** Two of ITestResult's statuses. */
    private static final int FAILURE = 2;
    private static final int SKIP = 3;

    private final Selection selection;
    private final Set<String> repeated = new HashSet<>();
    private volatile boolean began;

    private TestNg(Selection selection) {
        this.selection = selection;
    }

    static void run(List<String> names, Selection selection) {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) {
            try {
                Class<?> type = Reflect.type(name);
                // TestNG would drop a class whose signatures do not link, and say nothing.
                type.getMethods();
                type.getDeclaredMethods();
                if (!selection.isSettled(name)) {
                    classes.add(type);
                }
            } catch (Throwable failure) {
                Events.broken(name, failure);
            }
        }
        new TestNg(selection).runOrSplit(classes);
    }

    /** One class that TestNG cannot set up stops them all; then each runs alone. */
    private void runOrSplit(List<Class<?>> classes) {
        try {
            began = false;
            runTogether(classes);
        } catch (Throwable failure) {
            if (began || classes.size() == 1 || !selection.suiteFiles.isEmpty()) {
                classes.forEach(type -> Events.broken(type.getName(), failure));
            } else {
                classes.forEach(type -> runOrSplit(Collections.singletonList(type)));
            }
        }
    }

    private void runTogether(List<Class<?>> classes) {
        if (classes.isEmpty()) {
            return;
        }
        Object testNg = Reflect.create(Reflect.type("org.testng.TestNG"), false);
        Reflect.call(testNg, "setVerbose", 0);
        if (selection.suiteFiles.isEmpty()) {
            Reflect.call(testNg, "setTestClasses", (Object) classes.toArray(new Class<?>[0]));
        } else {
            Reflect.call(testNg, "setTestSuites", selection.suiteFiles);
            // With one test at a time, a hang or an exit has one culprit.
            Reflect.call(testNg, "setParallel", "none");
            Reflect.call(testNg, "setThreadCount", 1);
        }
        // TestNG knows no operators, so select() applies an expression.
        if (selection.hasPlainTags() && !selection.includedTags.isEmpty()) {
            Reflect.call(testNg, "setGroups", String.join(",", selection.includedTags));
        }
        if (selection.hasPlainTags() && !selection.excludedTags.isEmpty()) {
            Reflect.call(testNg, "setExcludedGroups", String.join(",", selection.excludedTags));
        }
        Reflect.call(testNg, "addListener", Reflect.implement("org.testng.IMethodInterceptor",
                (method, arguments) -> method.equals("intercept") ? select((List<?>) arguments[0]) : null));
        Reflect.call(testNg, "addListener", Reflect.implement("org.testng.IInvokedMethodListener", this::observe));
        Reflect.call(testNg, "run");
    }

    /** The wanted tests, with those that they depend on. */
    private List<Object> select(List<?> instances) {
        Set<Object> kept = new HashSet<>();
        Set<String> needed = new HashSet<>();
        for (int before = -1; before != kept.size(); ) {
            before = kept.size();
            for (Object instance : instances) {
                Object method = Reflect.call(instance, "getMethod");
                TestName test = nameOf(method);
                boolean isNeeded = needed.contains(test.type + "." + test.method) || needed.contains(test.method);
                String[] groups = (String[]) Reflect.call(method, "getGroups");
                isNeeded |= Arrays.stream(groups).anyMatch(needed::contains);
                boolean isWanted = selection.wants(test.type, test) && (selection.hasPlainTags() || selection.wantsGroups(groups));
                if ((isNeeded && !selection.isSettled(test) || isWanted) && kept.add(instance)) {
                    Collections.addAll(needed, (String[]) Reflect.call(method, "getMethodsDependedUpon"));
                    Collections.addAll(needed, (String[]) Reflect.call(method, "getGroupsDependedUpon"));
                }
            }
        }
        dropOrphans(instances, kept);
        Set<String> seen = new HashSet<>();
        for (Object instance : kept) {
            TestName test = nameOf(Reflect.call(instance, "getMethod"));
            // After a crash, a test that others depend on has to run again, like one with cases to come.
            if (!seen.add(test.key()) || needed.contains(test.type + "." + test.method)) {
                repeated.add(test.key());
            }
        }
        List<Object> selected = instances.stream().filter(kept::contains).collect(Collectors.toList());
        if (selection.order.isGiven()) {
            selected.sort(Comparator.comparingInt(instance -> selection.order.rankOf(nameOf(Reflect.call(instance, "getMethod")))));
        }
        return selected;
    }

    /** TestNG refuses to run at all when a test depends on one that is left out, as one that ended its JVM is. */
    private void dropOrphans(List<?> instances, Set<Object> kept) {
        Set<String> absent = new HashSet<>();
        for (int before = -1; before != absent.size(); ) {
            before = absent.size();
            for (Object instance : instances) {
                Object method = Reflect.call(instance, "getMethod");
                TestName test = nameOf(method);
                boolean isOrphan = Arrays.stream((String[]) Reflect.call(method, "getMethodsDependedUpon")).anyMatch(absent::contains);
                if (isOrphan && kept.remove(instance)) {
                    Events.orphaned(test);
                }
                if (!kept.contains(instance)) {
                    absent.add(test.type + "." + test.method);
                }
            }
        }
    }

    private Object observe(String event, Object[] arguments) {
        // Each event also has a longer form, which would count it twice.
        if (arguments == null || arguments.length != 2) {
            return null;
        }
        began = true;
        if (event.equals("afterInvocation")) {
            end(arguments[0], arguments[1]);
        } else if (event.equals("beforeInvocation")) {
            TestName test = nameOf(Reflect.call(arguments[0], "getTestMethod"));
            if ((Boolean) Reflect.call(arguments[0], "isTestMethod")) {
                Events.start(test, repeated.contains(test.key()));
            } else {
                Events.enter(test.type);
            }
        }
        return null;
    }

    private static void end(Object invoked, Object result) {
        int status = (Integer) Reflect.call(result, "getStatus");
        if (status == FAILURE) {
            Events.failed((Throwable) Reflect.call(result, "getThrowable"));
        } else if (!(Boolean) Reflect.call(invoked, "isTestMethod")) {
            Events.end();
        } else if (status == SKIP) {
            Events.skipped();
        } else {
            Events.passed();
        }
    }

    private static TestName nameOf(Object method) {
        Class<?> type = (Class<?>) Reflect.call(Reflect.call(method, "getTestClass"), "getRealClass");
        return new TestName(type.getName(), (String) Reflect.call(method, "getMethodName"), "");
    }
}
