package suitescope.runtime;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs each public method of the classes below. Each gets a class loader of its own, since the shim's state is static. */
public final class RunTests {
    private static final Class<?>[] CLASSES = {CountingTest.class, ScopesTest.class, FrameworksTest.class};

    private RunTests() {}

    public static void main(String[] arguments) throws Exception {
        int passed = 0;
        int failed = 0;
        for (Class<?> type : CLASSES) {
            for (Method method : type.getDeclaredMethods()) {
                if (!Modifier.isPublic(method.getModifiers())) {
                    continue;
                }
                try {
                    runAfresh(type.getName(), method.getName());
                    passed++;
                } catch (InvocationTargetException failure) {
                    System.out.println("FAILED " + type.getSimpleName() + "." + method.getName());
                    failure.getCause().printStackTrace(System.out);
                    failed++;
                }
            }
        }
        System.out.println(passed + " passed, " + failed + " failed");
        System.exit(failed == 0 && passed > 0 ? 0 : 1);
    }

    private static void runAfresh(String className, String method) throws Exception {
        URL[] classPath = {RunTests.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(classPath, null)) {
            loader.loadClass(className).getMethod(method).invoke(null);
        }
    }
}
