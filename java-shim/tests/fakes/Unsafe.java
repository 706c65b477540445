package suitescope.jdk;

import java.lang.reflect.Field;

/** The shim reads only a thread's id and an object's header through it. */
public final class Unsafe {
    private static final long HEADER = 0;
    private static final long THREAD_ID = 16;
    private static final long ADDRESS_OF_A_LOCK = 0x7F0012345670L;

    private Unsafe() {}

    public static Unsafe getUnsafe() {
        return new Unsafe();
    }

    public long objectFieldOffset(Field field) {
        return THREAD_ID;
    }

    @SuppressWarnings("deprecation")
    public long getLong(Object target, long offset) {
        if (offset == HEADER) {
            return Thread.holdsLock(target) ? ADDRESS_OF_A_LOCK : (long) System.identityHashCode(target) << 8 | 1;
        }
        return ((Thread) target).getId();
    }
}
