package dev.suitescope.runner;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Calls libraries by name, so that one build works with every version of them and depends on none. */
public final class Reflect {
    private static final ClassValue<Map<String, List<Method>>> METHODS = new ClassValue<Map<String, List<Method>>>() {
        @Override
        protected Map<String, List<Method>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>(Arrays.stream(type.getMethods()).collect(Collectors.groupingBy(Method::getName)));
        }
    };

    /** Where classes are looked up; a trial of a mutant has a loader of its own. */
    static volatile ClassLoader loader = Reflect.class.getClassLoader();

    private Reflect() {}

    /** Loads a class without initialising it. */
    public static Class<?> type(String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException missing) {
            throw new NoClassDefFoundError(name);
        }
    }

    public static boolean has(Class<?> type, String method) {
        return METHODS.get(type).containsKey(method);
    }

    public static Object call(Object target, String name, Object... arguments) {
        return invoke(target.getClass(), target, name, arguments);
    }

    public static Object callStatic(Class<?> type, String name, Object... arguments) {
        return invoke(type, null, name, arguments);
    }

    public static Object create(Class<?> type, Object... arguments) {
        for (Constructor<?> constructor : type.getConstructors()) {
            if (accepts(constructor, arguments)) {
                try {
                    return constructor.newInstance(arguments);
                } catch (ReflectiveOperationException failure) {
                    throw Reflect.<RuntimeException>rethrow(failure);
                }
            }
        }
        throw new NoSuchMethodError(type.getName() + ".<init>");
    }

    /** Reads a field that {@code owner} declares, whatever its access. */
    public static Object field(Class<?> owner, Object target, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(target);
        } catch (ReflectiveOperationException failure) {
            throw Reflect.<RuntimeException>rethrow(failure);
        }
    }

    /** An array of one element, for a variable-arity parameter. */
    public static Object arrayOf(String type, Object element) {
        Object array = Array.newInstance(type(type), 1);
        Array.set(array, 0, element);
        return array;
    }

    /** Implements an interface. Where the handler answers null for a boolean, the answer is true. */
    public static Object implement(String name, BiFunction<String, Object[], Object> handler) {
        Class<?> type = type(name);
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
            switch (method.getName()) {
                case "equals":
                    return self == arguments[0];
                case "hashCode":
                    return System.identityHashCode(self);
                case "toString":
                    return "suitescope";
                default:
                    Object answer = handler.apply(method.getName(), arguments);
                    return answer == null && method.getReturnType() == boolean.class ? Boolean.TRUE : answer;
            }
        });
    }

    private static Object invoke(Class<?> type, Object target, String name, Object[] arguments) {
        List<Method> candidates = METHODS.get(type).get(name);
        for (int i = 0; candidates != null && i < candidates.size(); i++) {
            Method method = candidates.get(i);
            if (accepts(method, arguments)) {
                try {
                    method.setAccessible(true);
                    return method.invoke(target, arguments);
                } catch (ReflectiveOperationException failure) {
                    throw Reflect.<RuntimeException>rethrow(failure);
                }
            }
        }
        throw new NoSuchMethodError(type.getName() + "." + name);
    }

    private static boolean accepts(Executable callee, Object[] arguments) {
        Class<?>[] parameters = callee.getParameterTypes();
        boolean accepts = parameters.length == arguments.length;
        for (int i = 0; accepts && i < parameters.length; i++) {
            Class<?> parameter = parameters[i];
            Class<?> boxed = parameter.isPrimitive() ? MethodType.methodType(parameter).wrap().returnType() : parameter;
            accepts = arguments[i] == null || boxed.isInstance(arguments[i]);
        }
        return accepts;
    }

    /** Throws what the callee threw, checked or not. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T rethrow(Throwable failure) throws T {
        throw (T) (failure instanceof InvocationTargetException ? failure.getCause() : failure);
    }
}
