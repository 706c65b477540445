package suitescope.jdk;

import java.lang.reflect.Field;

/** The shim reads only a thread's id through it. */
public final class Unsafe {
    private Unsafe() {}

    public static Unsafe getUnsafe() {
        return new Unsafe();
    }

    public long objectFieldOffset(Field field) {
        return 0;
    }

    @SuppressWarnings("deprecation")
    public long getLong(Object thread, long offset) {
        return ((Thread) thread).getId();
    }
}
