package suitescope.runtime;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Collections;
import suitescope.jdk.DontInline;
import suitescope.numbers.Ending;
import suitescope.numbers.Reach;

/** TestNG's events, from its invokers. A test spans {@code invokeMethod}, which includes its set-up and tear-down. */
final class TestNg {
    // TestNG's numbers for a result's status.
    private static final int FAILURE = 2;
    private static final int SKIP = 3;

    // The keys of scopes.
    private static final Object TEST = new Object();
    private static final Object CONFIGURATION = new Object();

    private static final String NG_METHOD = "Lorg/testng/ITestNGMethod;";
    private static final Getter ARGUMENTS_METHOD = new Getter("getTestMethod", NG_METHOD);
    private static final Getter INSTANCE = new Getter("getInstance", "Ljava/lang/Object;");
    private static final Getter ROW = new Getter("getParametersIndex", "I");
    private static final Getter RESULT_METHOD = new Getter("getMethod", NG_METHOD);
    private static final Getter STATUS = new Getter("getStatus", "I");
    private static final Getter WAS_RETRIED = new Getter("wasRetried", "Z");
    private static final Getter THROWABLE = Getter.ofThrowable("getThrowable");
    private static final Getter TEST_CLASS = new Getter("getTestClass", "Lorg/testng/ITestClass;");
    private static final Getter REAL_CLASS = new Getter("getRealClass", "Ljava/lang/Class;");
    private static final Getter EXECUTABLE = new Getter("getConstructorOrMethod", "Lorg/testng/internal/ConstructorOrMethod;");
    private static final Getter METHOD = new Getter("getMethod", "Ljava/lang/reflect/Method;");
    private static final Getter IS_DATA_DRIVEN = new Getter("isDataDriven", "Z");
    private static final Getter FACTORY = new Getter("getFactoryMethodParamsInfo", "Lorg/testng/internal/IParameterInfo;");
    private static final Getter IS_BEFORE_METHOD = new Getter("isBeforeMethodConfiguration", "Z");
    private static final Getter IS_AFTER_METHOD = new Getter("isAfterMethodConfiguration", "Z");
    private static final Getter IS_BEFORE_CLASS = new Getter("isBeforeClassConfiguration", "Z");
    private static final Getter IS_AFTER_CLASS = new Getter("isAfterClassConfiguration", "Z");

    private TestNg() {}

    /** TestNG's engine for the JUnit Platform finds its tests by a dry run, which passes them all without running any. */
    private static boolean isDryRun() {
        return Boolean.getBoolean("testng.mode.dryrun") && !Tests.isNested(null);
    }

    private static Name nameOf(Object ngMethod) {
        Method method = (Method) METHOD.of(EXECUTABLE.of(ngMethod));
        Name name = new Name(((Class<?>) REAL_CLASS.of(TEST_CLASS.of(ngMethod))).getName(), method.getName());
        StringBuilder parameters = new StringBuilder();
        for (Class<?> type : method.getParameterTypes()) {
            parameters.append(type.getName()).append(',');
        }
        name.parameters = parameters.toString();
        return name;
    }

    /** From version 7 on, the arguments of {@link #testBegins} come in one object. */
    static void invocationBegins(Object arguments) {
        testBegins(INSTANCE.of(arguments), ARGUMENTS_METHOD.of(arguments), ROW.intOf(arguments));
    }

    @DontInline
    static void testBegins(Object instance, Object ngMethod, int row) {
        if (isDryRun()) {
            return;
        }
        if (Tests.isNested(null)) {
            Tests.enter(Scope.NESTED, "", TEST);
            return;
        }
        Name name = nameOf(ngMethod);
        name.round = System.identityHashCode(TEST_CLASS.of(ngMethod));
        name.instance = System.identityHashCode(instance);
        name.row = Math.max(row, 0);
        name.hasCases = IS_DATA_DRIVEN.isTrueOf(ngMethod) || FACTORY.of(ngMethod) != null;
        Tests.start(TEST, TEST, name);
    }

    /** {@code result} is TestNG's, or what {@code invokeMethod} threw. */
    @DontInline
    static void testEnds(Object result) {
        Scope test = Scopes.find(TEST);
        if (test == null || test.kind == Scope.NESTED) {
            Scopes.leave(TEST);
            return;
        }
        boolean threw = result instanceof Throwable;
        Throwable failure = threw ? (Throwable) result : failureOf(result);
        if (failure != null) {
            Tests.fail(test, failure);
        }
        boolean isSkip = !threw && STATUS.intOf(result) == SKIP;
        if (isSkip && failure == null) {
            Tests.finish(test, Ending.SKIPPED);
        } else {
            // Before version 7 a failed set-up cannot be told from an attempt that will be retried.
            boolean mayRetry = !WAS_RETRIED.existsOn(result) || WAS_RETRIED.isTrueOf(result);
            Tests.finish(test, isSkip && mayRetry ? Ending.RETRIED : Ending.DONE);
        }
    }

    /** A failed dependency or data provider gives a result without an invocation. */
    static void resultIsKnown(Object result) {
        if (isDryRun()) {
            return;
        }
        int status = STATUS.intOf(result);
        if ((status == FAILURE || status == SKIP) && !Tests.isNested(null)) {
            Tests.group("", Collections.singletonList(nameOf(RESULT_METHOD.of(result))), failureOf(result));
        }
    }

    /** TestNG also says "skip" for an attempt that it will retry, and for a test whose set-up failed. */
    private static Throwable failureOf(Object result) {
        int status = STATUS.intOf(result);
        Throwable thrown = (Throwable) THROWABLE.of(result);
        if (status == FAILURE) {
            return thrown != null ? thrown : new Throwable("a listener failed the test");
        }
        // A bare Throwable is how it says that a dependency did not pass.
        boolean isFailure = status == SKIP && thrown != null && thrown.getClass() != Throwable.class && !isSkip(thrown);
        return isFailure ? thrown : null;
    }

    private static boolean isSkip(Throwable thrown) {
        return Types.isA(thrown, "org.testng.SkipException");
    }

    static void configurationBegins(Object instance, Object ngMethod) {
        if (isDryRun()) {
            return;
        }
        Scope test = Scopes.testOf(Lanes.current());
        boolean isAfterClass = IS_AFTER_CLASS.isTrueOf(ngMethod);
        boolean isOfClass = isAfterClass || IS_BEFORE_CLASS.isTrueOf(ngMethod);
        boolean isOfMethod = IS_BEFORE_METHOD.isTrueOf(ngMethod) || IS_AFTER_METHOD.isTrueOf(ngMethod);
        // A suite's or a group's set-up is start-up even inside a test: TestNG runs it for whichever test comes first.
        int kind = Scope.STARTUP;
        if (isOfClass || isOfMethod) {
            kind = test == null ? Scope.FIXTURE : Scope.NESTED;
        }
        Scope scope = Tests.enterExecution(kind, instance.getClass().getName(), CONFIGURATION);
        scope.isClassTearDown = isAfterClass && test == null;
    }

    /** A failed set-up reaches its tests as their results. A class's failed tear-down has to be added. */
    static void configurationEnds(Object thrown) {
        Scope scope = Scopes.find(CONFIGURATION);
        if (scope != null && scope.isClassTearDown && thrown instanceof Throwable) {
            Throwable failure = (Throwable) thrown;
            failure = failure instanceof InvocationTargetException ? failure.getCause() : failure;
            if (!isSkip(failure)) {
                Tests.group(scope.className, Reach.THOSE_THAT_RAN, failure);
            }
        }
        Tests.leaveExecution(CONFIGURATION);
    }
}
