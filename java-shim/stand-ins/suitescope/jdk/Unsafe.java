package suitescope.jdk;

import java.lang.reflect.Field;

/** Stands in for the JDK's class, whose name the agent puts in its place. */
public final class Unsafe {
    private Unsafe() {}

    public static native Unsafe getUnsafe();

    public native long objectFieldOffset(Field field);

    public native long getLong(Object target, long offset);
}
