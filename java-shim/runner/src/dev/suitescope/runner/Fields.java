package dev.suitescope.runner;

import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sun.misc.Unsafe;

/** Where a class or its instances hold their state, and how to read and write that whatever its access. */
final class Fields {
    static final Unsafe UNSAFE = (Unsafe) Reflect.field(Unsafe.class, null, "theUnsafe");

    /** What these classes declare never changes in a way that shows, or belongs to the JVM or to logging. By prefix. */
    private static final String[] OPAQUE = {
        "ch.qos.logback.", "com.sun.", "java.io.PrintStream", "java.lang.Boolean", "java.lang.Byte",
        "java.lang.Character", "java.lang.Class", "java.lang.Double", "java.lang.Enum", "java.lang.Float", "java.lang.Integer",
        "java.lang.Long", "java.lang.Module", "java.lang.NamedPackage", "java.lang.Package", "java.lang.Short", "java.lang.String",
        "java.lang.Thread", "java.lang.invoke.", "java.lang.ref.", "java.lang.reflect.", "java.math.", "java.net.UR",
        "java.nio.charset.", "java.security.", "java.time.", "java.util.Currency", "java.util.Locale", "java.util.ResourceBundle",
        "java.util.concurrent.ForkJoinPool", "java.util.logging.", "java.util.regex.Pattern", "jdk.", "org.apache.commons.logging.",
        "org.apache.log4j.", "org.apache.logging.", "org.jboss.logging.", "org.slf4j.", "sun.",
    };
    /** These only start like one of those. */
    private static final String[] NOT_OPAQUE = {"java.lang.StringBu", "sun.util.calendar."};
    /** Old values cannot be put back into these, as threads or the system know their present ones. By prefix. */
    private static final String[] LIVE = {
        "java.io.", "java.net.", "java.nio.channels.", "java.util.Timer", "java.util.concurrent.Executors",
        "java.util.concurrent.ScheduledThreadPoolExecutor", "java.util.concurrent.ThreadPoolExecutor",
    };
    /** The JDK's maps make these views when they are first asked for. */
    private static final List<String> VIEWS = Arrays.asList("keySet", "entrySet", "values");

    private static final ClassValue<Fields> OF_INSTANCES = new ClassValue<Fields>() {
        @Override
        protected Fields computeValue(Class<?> type) {
            return new Fields(type);
        }
    };

    /** For static fields, the object that their offsets count from. */
    Object staticBase;
    long[] references = new long[0];
    long[] primitives = new long[0];
    /** The final fields of a record or a lambda, which have no offset. */
    final List<Field> constants = new ArrayList<>();
    boolean isLive;

    private int[] widths = new int[0];

    private Fields() {}

    private Fields(Class<?> type) {
        if (ClassLoader.class.isAssignableFrom(type) || type == File.class) {
            return;
        }
        for (Class<?> owner = type; owner != null && !isOpaque(owner); owner = owner.getSuperclass()) {
            isLive |= startsWithAny(owner, LIVE);
            for (Field field : owner.getDeclaredFields()) {
                boolean isView = owner.getName().startsWith("java.util.") && VIEWS.contains(field.getName());
                if (!Modifier.isStatic(field.getModifiers()) && !isView) {
                    addOfInstance(field);
                }
            }
        }
    }

    static Fields ofInstances(Class<?> type) {
        return OF_INSTANCES.get(type);
    }

    static Fields ofClass(Class<?> type, boolean withFinals) {
        Fields fields = new Fields();
        for (Field field : type.getDeclaredFields()) {
            boolean isWanted = withFinals || !Modifier.isFinal(field.getModifiers());
            // What compilers and JaCoCo add are caches.
            if (Modifier.isStatic(field.getModifiers()) && isWanted && !field.isSynthetic()) {
                fields.addStatic(field);
            }
        }
        return fields;
    }

    boolean isEmpty() {
        return references.length == 0 && primitives.length == 0;
    }

    long primitive(Object holder, int position) {
        long offset = primitives[position];
        switch (widths[position]) {
            case 1:
                return UNSAFE.getByte(holder, offset);
            case 2:
                return UNSAFE.getShort(holder, offset);
            case 4:
                return UNSAFE.getInt(holder, offset);
            default:
                return UNSAFE.getLong(holder, offset);
        }
    }

    void setPrimitive(Object holder, int position, long value) {
        long offset = primitives[position];
        switch (widths[position]) {
            case 1:
                UNSAFE.putByte(holder, offset, (byte) value);
                break;
            case 2:
                UNSAFE.putShort(holder, offset, (short) value);
                break;
            case 4:
                UNSAFE.putInt(holder, offset, (int) value);
                break;
            default:
                UNSAFE.putLong(holder, offset, value);
        }
    }

    private void addOfInstance(Field field) {
        try {
            add(field, UNSAFE.objectFieldOffset(field));
        } catch (UnsupportedOperationException ofARecordOrALambda) {
            addConstant(field);
        }
    }

    private void addStatic(Field field) {
        try {
            staticBase = UNSAFE.staticFieldBase(field);
            add(field, UNSAFE.staticFieldOffset(field));
        } catch (UnsupportedOperationException ofARecord) {
            if (!Modifier.isFinal(field.getModifiers())) {
                throw new LinkageError(field + " cannot be restored");
            }
            addConstant(field);
        }
    }

    private void addConstant(Field field) {
        // The JDK's own are closed to us.
        if (!field.getType().isPrimitive() && field.getDeclaringClass().getClassLoader() != null) {
            field.setAccessible(true);
            constants.add(field);
        }
    }

    private void add(Field field, long offset) {
        if (field.getType().isPrimitive()) {
            primitives = appended(primitives, offset);
            widths = Arrays.copyOf(widths, primitives.length);
            widths[widths.length - 1] = widthOf(field.getType());
        } else {
            references = appended(references, offset);
        }
    }

    private static long[] appended(long[] offsets, long offset) {
        long[] longer = Arrays.copyOf(offsets, offsets.length + 1);
        longer[offsets.length] = offset;
        return longer;
    }

    private static int widthOf(Class<?> type) {
        if (type == boolean.class || type == byte.class) {
            return 1;
        }
        if (type == char.class || type == short.class) {
            return 2;
        }
        return type == int.class || type == float.class ? 4 : 8;
    }

    private static boolean isOpaque(Class<?> type) {
        return startsWithAny(type, OPAQUE) && !startsWithAny(type, NOT_OPAQUE);
    }

    private static boolean startsWithAny(Class<?> type, String[] prefixes) {
        String name = type.getName();
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
