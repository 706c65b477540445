package suitescope.runtime;

import java.lang.ref.WeakReference;

/**
 * A method without parameters on a framework's object, whose type the boot loader cannot name.
 *
 * <p>It goes through JNI, which unlike reflection needs no permission and loads no other signature's classes. Where the
 * target is null, or this version of the framework lacks the method, the answer is null, 0 or false.
 */
final class Getter {
    private static final class Binding extends WeakReference<Class<?>> {
        final long id;

        Binding(Class<?> type, long id) {
            super(type);
            this.id = id;
        }
    }

    private final String name;
    private final String descriptor;
    private volatile Binding last;

    /** {@code result} is the descriptor of the return type. */
    Getter(String name, String result) {
        this.name = name;
        this.descriptor = "()".concat(result);
    }

    static Getter ofString(String name) {
        return new Getter(name, "Ljava/lang/String;");
    }

    static Getter ofThrowable(String name) {
        return new Getter(name, "Ljava/lang/Throwable;");
    }

    private long idFor(Object target) {
        if (target == null) {
            return 0;
        }
        Binding binding = last;
        if (binding == null || binding.get() != target.getClass()) {
            last = binding = new Binding(target.getClass(), Agent.methodId(target.getClass(), name, descriptor));
        }
        return binding.id;
    }

    boolean existsOn(Object target) {
        return idFor(target) != 0;
    }

    Object of(Object target) {
        long id = idFor(target);
        return id == 0 ? null : Agent.callObject(target, id);
    }

    /** Empty where there is none. */
    String textOf(Object target) {
        Object text = of(target);
        return text == null ? "" : (String) text;
    }

    int intOf(Object target) {
        long id = idFor(target);
        return id == 0 ? 0 : Agent.callInt(target, id);
    }

    boolean isTrueOf(Object target) {
        long id = idFor(target);
        return id != 0 && Agent.callBoolean(target, id);
    }
}
