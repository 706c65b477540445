package sun.misc;

import java.lang.reflect.Field;

public abstract class Unsafe {
    public abstract long objectFieldOffset(Field field);

    public abstract long staticFieldOffset(Field field);

    public abstract Object staticFieldBase(Field field);

    public abstract Object getObject(Object holder, long offset);

    public abstract byte getByte(Object holder, long offset);

    public abstract short getShort(Object holder, long offset);

    public abstract int getInt(Object holder, long offset);

    public abstract long getLong(Object holder, long offset);

    public abstract void putObject(Object holder, long offset, Object value);

    public abstract void putByte(Object holder, long offset, byte value);

    public abstract void putShort(Object holder, long offset, short value);

    public abstract void putInt(Object holder, long offset, int value);

    public abstract void putLong(Object holder, long offset, long value);
}
