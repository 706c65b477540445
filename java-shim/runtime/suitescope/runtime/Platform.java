package suitescope.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import suitescope.jdk.DontInline;
import suitescope.numbers.Ending;

/** The JUnit Platform's events, from the launcher's {@code ExecutionListenerAdapter}. */
final class Platform {
    private static final String OPTIONAL = "Ljava/util/Optional;";
    private static final Object INSTANCE = new Object();
    private static final Getter UNIQUE_ID = new Getter("getUniqueId", "Lorg/junit/platform/engine/UniqueId;");
    private static final Getter IS_TEST = new Getter("isTest", "Z");
    private static final Getter PARENT = new Getter("getParent", OPTIONAL);
    private static final Getter CHILDREN = new Getter("getChildren", "Ljava/util/Set;");
    private static final Getter SOURCE = new Getter("getSource", OPTIONAL);
    private static final Getter CLASS_NAME = Getter.ofString("getClassName");
    private static final Getter METHOD_CLASS_NAME = Getter.ofString("getClassName");
    private static final Getter METHOD_NAME = Getter.ofString("getMethodName");
    private static final Getter PARAMETERS = Getter.ofString("getMethodParameterTypes");
    private static final Getter STATUS = new Getter("getStatus", "Lorg/junit/platform/engine/TestExecutionResult$Status;");
    private static final Getter THROWABLE = new Getter("getThrowable", OPTIONAL);

    /** Whose execution an adapter speaks for. */
    private enum Execution {
        OWN,
        /** A test launched it. */
        NESTED,
        /** Another layer announces the same tests. */
        ECHO
    }

    /** Each adapter is judged by its first event, as later ones may come on any thread. */
    private static final Map<Object, Execution> EXECUTIONS = new WeakHashMap<>();

    private Platform() {}

    /** The descriptor is a test's, or that of a container such as an engine or a class. */
    @DontInline
    static void started(Object adapter, Object descriptor) {
        String id = idOf(descriptor);
        Execution execution = executionOf(adapter, id);
        if (execution == Execution.NESTED) {
            Tests.enter(Scope.NESTED, "", descriptor);
        } else if (execution == Execution.OWN) {
            Name name = nameOf(descriptor, id);
            if (IS_TEST.isTrueOf(descriptor)) {
                Tests.start(adapter, descriptor, name);
            } else {
                Tests.enterExecution(name.className.isEmpty() ? Scope.STARTUP : Scope.FIXTURE, name.className, descriptor);
            }
        }
    }

    @DontInline
    static void finished(Object adapter, Object descriptor, Object result) {
        Execution execution = executionOf(adapter, idOf(descriptor));
        if (execution == Execution.NESTED) {
            Scopes.leave(Scopes.keyEqualTo(descriptor));
        } else if (execution == Execution.OWN) {
            finishOwn(adapter, descriptor, result);
        }
    }

    static void skipped(Object adapter, Object descriptor) {
        if (executionOf(adapter, idOf(descriptor)) == Execution.OWN) {
            Tests.group("", testsUnder(descriptor, new ArrayList<>()), null);
        }
    }

    /** Jupiter builds a test's instance before it announces the test. */
    static void instanceBegins() {
        Scope top = Lanes.current().top;
        Tests.enterInstance(top != null && top.kind == Scope.NESTED, INSTANCE);
    }

    static void instanceEnds() {
        Tests.leaveInstance(INSTANCE);
    }

    private static String idOf(Object descriptor) {
        return UNIQUE_ID.of(descriptor).toString();
    }

    private static Execution executionOf(Object adapter, String id) {
        Execution execution;
        synchronized (EXECUTIONS) {
            execution = EXECUTIONS.get(adapter);
            if (execution == null) {
                execution = judge(adapter, id);
                EXECUTIONS.put(adapter, execution);
            }
        }
        // JUnit 4 and TestNG announce their own tests, with the ids that they have under any other runner.
        int engine = id.lastIndexOf("[engine:");
        boolean isWrapped = id.startsWith("[engine:junit-vintage]/", engine) || id.startsWith("[engine:testng]/", engine);
        return isWrapped ? Execution.ECHO : execution;
    }

    private static Execution judge(Object adapter, String firstId) {
        // The suite engine has an inner adapter, whose events the outer one repeats.
        if (firstId.contains("/[suite:")) {
            return Execution.ECHO;
        }
        return Tests.isNested(adapter) ? Execution.NESTED : Execution.OWN;
    }

    private static void finishOwn(Object adapter, Object descriptor, Object result) {
        String status = STATUS.of(result).toString();
        Throwable thrown = status.equals("FAILED") ? failureOf(result) : null;
        // Kotest ends a test with another descriptor than it began it with, though an equal one.
        Scope test = Scopes.findTest(adapter, descriptor, true);
        if (test != null) {
            if (thrown != null) {
                Tests.fail(test, thrown);
            }
            Tests.finish(test, status.equals("ABORTED") ? Ending.SKIPPED : Ending.DONE);
            return;
        }
        if (!status.equals("SUCCESSFUL")) {
            containerFailed(descriptor, thrown);
        }
        Tests.leaveExecution(Scopes.keyEqualTo(descriptor));
    }

    private static Throwable failureOf(Object result) {
        Throwable thrown = (Throwable) get(THROWABLE, result);
        return thrown != null ? thrown : new Throwable("the engine gave no reason");
    }

    /** Without {@code thrown}, it was aborted. */
    private static void containerFailed(Object descriptor, Throwable thrown) {
        Name name = nameOf(descriptor, idOf(descriptor));
        if (name.method.isEmpty()) {
            Tests.group(name.className, testsUnder(descriptor, new ArrayList<>()), thrown);
        } else {
            // A factory or a source of arguments failed. The cases that it did give keep their outcomes.
            Tests.alone(name, thrown);
        }
    }

    private static Object get(Getter optional, Object target) {
        return ((Optional<?>) optional.of(target)).orElse(null);
    }

    /** Takes the outermost method, since a dynamic test may point anywhere, and the class that is being run. */
    private static Name nameOf(Object descriptor, String id) {
        Object method = null;
        String className = "";
        // Kotest's tests nest, and each has a name of its own in place of a method.
        boolean takesInnermost = id.startsWith("[engine:kotest]", id.lastIndexOf("[engine:"));
        // It stops at the engine: above that may be a suite, which has a class of its own.
        Object node = descriptor;
        for (int at = id.lastIndexOf("[engine:"); node != null && (at = id.indexOf("]/[", at + 1)) >= 0; ) {
            Object source = get(SOURCE, node);
            String kind = source == null ? "" : source.getClass().getName();
            if (kind.endsWith(".MethodSource") && (method == null || !takesInnermost)) {
                method = source;
                className = "";
            } else if (kind.endsWith(".ClassSource") && className.isEmpty()) {
                className = CLASS_NAME.textOf(source);
            }
            node = get(PARENT, node);
        }
        className = runningClass(id, className.isEmpty() ? METHOD_CLASS_NAME.textOf(method) : className);
        Name name = new Name(className, METHOD_NAME.textOf(method));
        name.parameters = (String) PARAMETERS.of(method);
        name.uniqueId = id;
        return name;
    }

    /**
     * A nested class may be inherited, so it is named through the outer class that is being run. Jupiter's unique id has
     * both: {@code [class:ListTest]/[nested-class:WhenEmpty]}, or the same with {@code -template} after each kind.
     */
    private static String runningClass(String id, String declared) {
        int nested = id.indexOf("/[nested-class");
        int outer = nested < 0 ? -1 : Math.max(id.lastIndexOf("/[class:", nested), id.lastIndexOf("/[class-template:", nested));
        if (outer < 0) {
            return declared;
        }
        StringBuilder name = new StringBuilder(segmentValue(id, outer));
        for (; nested >= 0; nested = id.indexOf("/[nested-class", nested + 1)) {
            name.append('$').append(segmentValue(id, nested));
        }
        // The id escapes a few signs, which only Kotlin allows in a class's name.
        return name.indexOf("%") < 0 ? name.toString() : declared;
    }

    private static String segmentValue(String id, int segment) {
        return id.substring(id.indexOf(':', segment) + 1, id.indexOf(']', segment));
    }

    private static List<Name> testsUnder(Object descriptor, List<Name> found) {
        Name name = nameOf(descriptor, idOf(descriptor));
        if (name.uniqueId.contains("[engine:junit-vintage]") || name.uniqueId.contains("[engine:testng]")) {
            return found;
        }
        Object[] children = ((Set<?>) CHILDREN.of(descriptor)).toArray();
        if (IS_TEST.isTrueOf(descriptor) || children.length == 0 && !name.method.isEmpty()) {
            found.add(name);
        }
        for (Object child : children) {
            testsUnder(child, found);
        }
        return found;
    }
}
