package dev.suitescope.runner;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import junit.framework.AssertionFailedError;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestResult;

/** Runs a TestCase, or a class's own suite(). Leaving tests out here, not in the suite, keeps its decorators whole. */
final class JUnit3 extends TestResult {
    private final String host;
    private final Selection selection;
    private final Set<String> repeated = new HashSet<>();
    /** The first of the running test. */
    private Throwable failure;

    private JUnit3(String host, Selection selection) {
        this.host = host;
        this.selection = selection;
    }

    static void run(Class<?> type, Selection selection) {
        Test suite = suiteOf(type);
        if (suite.getClass().getName().equals("junit.framework.JUnit4TestAdapter")) {
            JUnit4.run(type.getName(), (Class<?>) Reflect.call(suite, "getTestClass"), selection);
            return;
        }
        JUnit3 result = new JUnit3(type.getName(), selection);
        List<Test> leaves = new ArrayList<>();
        addLeaves(suite, leaves);
        Set<String> seen = new HashSet<>();
        boolean wanted = false;
        for (Test leaf : leaves) {
            if (isWarning(leaf)) {
                result.report((TestCase) leaf);
            } else if (result.wants(leaf)) {
                wanted = true;
                if (!seen.add(nameOf(leaf).key())) {
                    result.repeated.add(nameOf(leaf).key());
                }
            }
        }
        if (wanted) {
            if (selection.order.isGiven()) {
                sort(suite, selection.order);
            }
            suite.run(result);
        }
    }

    @Override
    protected void run(TestCase test) {
        if (!isWarning(test) && wants(test)) {
            super.run(test);
        }
    }

    @Override
    public void startTest(Test test) {
        TestName name = nameOf(test);
        Events.start(name, repeated.contains(name.key()));
        failure = null;
        super.startTest(test);
    }

    @Override
    public void addError(Test test, Throwable thrown) {
        super.addError(test, thrown);
        noteFailure(test, thrown);
    }

    @Override
    public void addFailure(Test test, AssertionFailedError thrown) {
        super.addFailure(test, thrown);
        noteFailure(test, thrown);
    }

    private void noteFailure(Test test, Throwable thrown) {
        if (isDecorator(test)) {
            Events.classFailed(host, thrown);
        } else if (failure == null) {
            failure = thrown;
        }
    }

    @Override
    public void endTest(Test test) {
        super.endTest(test);
        if (failure == null) {
            Events.passed();
        } else {
            Events.failed(failure);
            failure = null;
        }
    }

    private boolean wants(Test test) {
        return selection.wants(host, nameOf(test)) && (!selection.filtersTags() || selection.wantsCategories(categoriesOf(test)));
    }

    /** JUnit 4 honours categories on a JUnit 3 test's class and method too. */
    private static Categories categoriesOf(Test test) {
        Categories categories = Categories.NONE.and(Arrays.asList(test.getClass().getAnnotations()));
        for (Method method : test.getClass().getMethods()) {
            if (method.getName().equals(nameOf(test).method) && method.getParameterCount() == 0) {
                categories = categories.and(Arrays.asList(method.getAnnotations()));
            }
        }
        return categories;
    }

    /** JUnit puts a failing stand-in where it could not build a test. */
    private static boolean isWarning(Test test) {
        return test.getClass().getName().startsWith("junit.framework.TestSuite$");
    }

    private void report(TestCase warning) {
        try {
            Reflect.call(warning, "runBare");
        } catch (Throwable reason) {
            Events.broken(host, new IllegalStateException(reason.getMessage()));
        }
    }

    private static Test suiteOf(Class<?> type) {
        for (Method method : type.getDeclaredMethods()) {
            boolean isSuite = method.getName().equals("suite") && method.getParameterCount() == 0;
            if (isSuite && Modifier.isStatic(method.getModifiers()) && Modifier.isPublic(method.getModifiers())) {
                return (Test) Reflect.callStatic(type, "suite");
            }
        }
        return (Test) Reflect.create(Reflect.type("junit.framework.TestSuite"), type);
    }

    private static void addLeaves(Test test, List<Test> leaves) {
        if (isSuite(test)) {
            Collections.list((Enumeration<?>) Reflect.call(test, "tests")).forEach(child -> addLeaves((Test) child, leaves));
        } else if (isDecorator(test)) {
            addLeaves((Test) Reflect.call(test, "getTest"), leaves);
        } else {
            leaves.add(test);
        }
    }

    /** A suite has no call for this, and a new one would lose its subclass and its decorators. */
    private static void sort(Test test, Order order) {
        if (isSuite(test)) {
            List<?> children = (List<?>) Reflect.field(Reflect.type("junit.framework.TestSuite"), test, "fTests");
            children.sort(Comparator.comparingInt(child -> rankOf((Test) child, order)));
            children.forEach(child -> sort((Test) child, order));
        } else if (isDecorator(test)) {
            sort((Test) Reflect.call(test, "getTest"), order);
        }
    }

    private static int rankOf(Test test, Order order) {
        List<Test> leaves = new ArrayList<>();
        addLeaves(test, leaves);
        return order.rankOf(leaves.stream().map(JUnit3::nameOf));
    }

    private static boolean isSuite(Test test) {
        return Reflect.type("junit.framework.TestSuite").isInstance(test);
    }

    private static boolean isDecorator(Test test) {
        return Reflect.type("junit.extensions.TestDecorator").isInstance(test);
    }

    private static TestName nameOf(Test test) {
        if (test instanceof TestCase) {
            return TestName.labelled(test.getClass().getName(), ((TestCase) test).getName());
        }
        return TestName.described(test.toString());
    }
}
