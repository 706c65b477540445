package dev.suitescope.runner;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a class on the JUnit Platform, 1.0 to 6. Each class is discovered by itself, so a bad one spoils no other. */
final class Platform {
    private static final String ENGINE = "org.junit.platform.engine.";
    private static final String LAUNCHER = "org.junit.platform.launcher.";
    /** The engines of the two frameworks that are run directly. */
    private static final List<String> DIRECT = Arrays.asList("junit-vintage", "testng");
    /** The segments of Jupiter's unique ids that name the outer class, and each nested one. */
    private static final Pattern CLASS_SEGMENT = Pattern.compile("/\\[(nested-)?class(?:-template)?:([^]%]*)]");

    private final Selection selection;
    private final Object session;
    private final Object launcher;
    /** The open test method and its open cases. */
    private final Deque<TestName> open = new ArrayDeque<>();
    /** The groups of this class that are in the given order already. */
    private final Set<Object> sorted = Collections.newSetFromMap(new IdentityHashMap<>());
    private String host;

    Platform(Selection selection) {
        this.selection = selection;
        Class<?> factory = Reflect.type(LAUNCHER + "core.LauncherFactory");
        session = Reflect.has(factory, "openSession") ? Reflect.callStatic(factory, "openSession") : null;
        launcher = session == null ? Reflect.callStatic(factory, "create") : Reflect.call(session, "getLauncher");
    }

    void run(Class<?> type) {
        run(type, Reflect.callStatic(Reflect.type(ENGINE + "discovery.DiscoverySelectors"), "selectClass", type));
    }

    /** Runs the part of the class that the selector picks. */
    void run(Class<?> type, Object selector) {
        host = type.getName();
        open.clear();
        sorted.clear();
        // Early releases of Jupiter only log a class whose signatures do not link.
        type.getDeclaredMethods();
        Object listener = Reflect.implement(LAUNCHER + "TestExecutionListener", (event, arguments) -> {
            if (event.equals("executionStarted")) {
                started(arguments[0]);
            } else if (event.equals("executionFinished")) {
                finished(arguments[0], arguments[1]);
            } else if (event.equals("executionSkipped")) {
                ignored(arguments[0]);
            }
            return null;
        });
        Object request = request(selector);
        boolean gathers = Arrays.stream(type.getAnnotations()).anyMatch(a -> a.annotationType().getName().endsWith(".Suite"));
        // A suite fails when all that it gathers is left out.
        if (!gathers || (Boolean) Reflect.call(Reflect.call(launcher, "discover", request), "containsTests")) {
            Reflect.call(launcher, "execute", request, Reflect.arrayOf(LAUNCHER + "TestExecutionListener", listener));
        }
    }

    void close() {
        if (session != null) {
            Reflect.call(session, "close");
        }
    }

    private Object request(Object selector) {
        Object builder = Reflect.callStatic(Reflect.type(LAUNCHER + "core.LauncherDiscoveryRequestBuilder"), "request");
        Reflect.call(builder, "selectors", Collections.singletonList(selector));
        // With one test at a time, a hang or an exit has one culprit.
        Reflect.call(builder, "configurationParameter", "junit.jupiter.execution.parallel.enabled", "false");
        addFilter(builder, "EngineFilter", "excludeEngines", DIRECT);
        addFilter(builder, "EngineFilter", "excludeEngines", selection.excludedEngines);
        addFilter(builder, "EngineFilter", "includeEngines", selection.includedEngines.stream()
                .filter(engine -> !DIRECT.contains(engine)).collect(Collectors.toList()));
        addFilter(builder, "TagFilter", "includeTags", selection.includedTags);
        addFilter(builder, "TagFilter", "excludeTags", selection.excludedTags);
        Object filter = Reflect.implement(LAUNCHER + "PostDiscoveryFilter", (method, arguments) -> {
            if (method.equals("toPredicate")) {
                return (Predicate<Object>) this::wants;
            }
            return Reflect.callStatic(Reflect.type(ENGINE + "FilterResult"), "includedIf", wants(arguments[0]));
        });
        Reflect.call(builder, "filters", Reflect.arrayOf(ENGINE + "Filter", filter));
        return Reflect.call(builder, "build");
    }

    private static void addFilter(Object builder, String type, String factory, List<String> values) {
        if (!values.isEmpty()) {
            Object filter = Reflect.callStatic(Reflect.type(LAUNCHER + type), factory, values);
            Reflect.call(builder, "filters", Reflect.arrayOf(ENGINE + "Filter", filter));
        }
    }

    /** A filter is the one place where every release of the Platform shows the engines' own tree. */
    private boolean wants(Object descriptor) {
        if (selection.order.isGiven()) {
            sortAround(descriptor);
        }
        TestName test = testOf(descriptor);
        return test == null || selection.wants(host, test);
    }

    /** Sorts each group that holds this descriptor. The launcher walks over copies, so that does not disturb it. */
    private void sortAround(Object descriptor) {
        Object group = ((Optional<?>) Reflect.call(descriptor, "getParent")).orElse(null);
        if (group == null || !sorted.add(group)) {
            return;
        }
        List<Object> children = new ArrayList<>(childrenOf(group));
        children.sort(Comparator.comparingInt(child -> selection.order.rankOf(testsIn(child))));
        for (Object child : children) {
            Reflect.call(group, "removeChild", child);
            Reflect.call(group, "addChild", child);
        }
        sortAround(group);
    }

    private Stream<TestName> testsIn(Object descriptor) {
        TestName test = testOf(descriptor);
        return test != null ? Stream.of(test) : childrenOf(descriptor).stream().flatMap(this::testsIn);
    }

    private static Collection<?> childrenOf(Object descriptor) {
        return (Collection<?>) Reflect.call(descriptor, "getChildren");
    }

    private void ignored(Object identifier) {
        TestName test = testOf(identifier);
        Object type = source(identifier, "ClassSource");
        if (test != null || type != null) {
            Events.ignored(test != null ? test : new TestName(runName(identifier, type), "", ""));
        }
    }

    private void started(Object identifier) {
        TestName test = open.isEmpty() ? testOf(identifier) : open.peek();
        if (test != null) {
            open.push(test);
            Events.start(test, Reflect.call(identifier, "getUniqueId").toString().contains("class-template-invocation"));
        } else if (source(identifier, "ClassSource") != null) {
            Events.enter(runName(identifier, source(identifier, "ClassSource")));
        }
    }

    private void finished(Object identifier, Object result) {
        if (open.poll() != null || source(identifier, "ClassSource") != null) {
            end(identifier, result);
        } else if (!((Optional<?>) Reflect.call(identifier, "getParentId")).isPresent()) {
            // An engine fails as a whole when it cannot discover the class.
            ((Optional<?>) Reflect.call(result, "getThrowable")).ifPresent(failure -> Events.broken(host, (Throwable) failure));
        }
    }

    private static void end(Object identifier, Object result) {
        String status = Reflect.call(result, "getStatus").toString();
        if (status.equals("FAILED")) {
            Events.failed((Throwable) ((Optional<?>) Reflect.call(result, "getThrowable")).orElse(null));
        } else if (status.equals("ABORTED")) {
            Events.skipped();
        } else if ((Boolean) Reflect.call(identifier, "isTest")) {
            Events.passed();
        } else {
            Events.end();
        }
    }

    /** The test that a descriptor or an identifier stands for; null for a class or another group. */
    private TestName testOf(Object node) {
        Object method = source(node, "MethodSource");
        if (method != null) {
            return new TestName(runName(node, method), (String) Reflect.call(method, "getMethodName"),
                    (String) Reflect.call(method, "getMethodParameterTypes"));
        }
        return (Boolean) Reflect.call(node, "isTest") ? new TestName(host, Reflect.call(node, "getUniqueId").toString(), "") : null;
    }

    /** A nested class may be inherited, so it is named through the outer class that is being run. */
    private static String runName(Object node, Object source) {
        String name = "";
        boolean isNested = false;
        for (Matcher segment = CLASS_SEGMENT.matcher(Reflect.call(node, "getUniqueId").toString()); segment.find(); ) {
            isNested = segment.group(1) != null;
            name = isNested ? name + "$" + segment.group(2) : segment.group(2);
        }
        return isNested ? name : (String) Reflect.call(source, "getClassName");
    }

    private static Object source(Object node, String kind) {
        Object source = ((Optional<?>) Reflect.call(node, "getSource")).orElse(null);
        return source != null && source.getClass().getName().endsWith(kind) ? source : null;
    }
}
