package suitescope.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import suitescope.jdk.DontInline;

/** The JUnit Platform's events, from the launcher's {@code ExecutionListenerAdapter}. */
final class Platform {
    private static final int STARTED = 1;
    private static final int FINISHED = 2;
    private static final int SKIPPED = 3;
    private static final int INSTANCE_BEGINS = 4;
    private static final int INSTANCE_ENDS = 5;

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

    private enum Run {
        OWN,
        /** A test launched it. */
        NESTED,
        /** The suite engine's inner run, whose events its outer one repeats. */
        ECHO
    }

    /** Each adapter is judged by its first event, as later ones may come on any thread. */
    private static final Map<Object, Run> RUNS = new WeakHashMap<>();

    private Platform() {}

    @DontInline
    static void on(int event, Object adapter, Object descriptor, Object result) {
        if (event == INSTANCE_BEGINS) {
            Scope top = Lanes.current().top;
            Tests.enterInstance(top != null && top.kind == Scope.NESTED, INSTANCE);
            return;
        } else if (event == INSTANCE_ENDS) {
            Tests.leaveInstance(INSTANCE);
            return;
        }
        String id = UNIQUE_ID.of(descriptor).toString();
        Run run = runOf(adapter, id);
        int engine = id.lastIndexOf("[engine:");
        // JUnit 4 and TestNG announce their own tests, with the ids that they have under any other runner.
        boolean isWrapped = id.startsWith("[engine:junit-vintage]/", engine) || id.startsWith("[engine:testng]/", engine);
        if (run == Run.ECHO || isWrapped) {
            return;
        }
        if (run == Run.NESTED) {
            if (event == STARTED) {
                Tests.enter(Scope.NESTED, "", descriptor);
            } else if (event == FINISHED) {
                Scopes.leave(Scopes.keyEqualTo(descriptor));
            }
        } else if (event == STARTED) {
            started(adapter, descriptor, nameOf(descriptor, id));
        } else if (event == FINISHED) {
            finished(adapter, descriptor, result);
        } else if (event == SKIPPED) {
            Tests.group("", testsUnder(descriptor, new ArrayList<>()), null);
        }
    }

    private static Run runOf(Object adapter, String id) {
        synchronized (RUNS) {
            Run run = RUNS.get(adapter);
            if (run == null) {
                run = id.contains("/[suite:") ? Run.ECHO : Tests.isNested(adapter) ? Run.NESTED : Run.OWN;
                RUNS.put(adapter, run);
            }
            return run;
        }
    }

    private static void started(Object adapter, Object descriptor, Name name) {
        if (IS_TEST.isTrueOf(descriptor)) {
            Tests.start(adapter, descriptor, name);
        } else {
            Tests.enterRun(name.className.isEmpty() ? Scope.STARTUP : Scope.FIXTURE, name.className, descriptor);
        }
    }

    private static void finished(Object adapter, Object descriptor, Object result) {
        String status = STATUS.of(result).toString();
        Throwable thrown = status.equals("FAILED") ? (Throwable) get(THROWABLE, result) : null;
        if (status.equals("FAILED") && thrown == null) {
            thrown = new Throwable("the engine gave no reason");
        }
        // Kotest ends a test with another descriptor than it began it with, though an equal one.
        Scope test = Scopes.findTest(adapter, descriptor, true);
        if (test != null) {
            if (thrown != null) {
                Tests.fail(test, thrown);
            }
            Tests.finish(test, status.equals("ABORTED") ? Tests.SKIPPED : Tests.DONE);
            return;
        }
        if (!status.equals("SUCCESSFUL")) {
            Name name = nameOf(descriptor, UNIQUE_ID.of(descriptor).toString());
            if (name.method.isEmpty()) {
                Tests.group(name.className, testsUnder(descriptor, new ArrayList<>()), thrown);
            } else {
                // A factory or a source of arguments failed. The cases that it did give keep their outcomes.
                Tests.alone(name, thrown);
            }
        }
        Tests.leaveRun(Scopes.keyEqualTo(descriptor));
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
        className = runName(id, className.isEmpty() ? METHOD_CLASS_NAME.textOf(method) : className);
        Name name = new Name(className, METHOD_NAME.textOf(method));
        name.parameters = (String) PARAMETERS.of(method);
        name.uniqueId = id;
        return name;
    }

    /**
     * A nested class may be inherited, so it is named through the outer class that is being run. Jupiter's unique id has
     * both: {@code [class:ListTest]/[nested-class:WhenEmpty]}, or the same with {@code -template} after each kind.
     */
    private static String runName(String id, String declared) {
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
        Name name = nameOf(descriptor, UNIQUE_ID.of(descriptor).toString());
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
