package dev.suitescope.runner;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The values in a class's static fields, and in all objects that those lead to. */
final class Snapshot {
    /** Comparing more after each trial would cost more than loading the classes anew. */
    private static final int MOST_OBJECTS = 500_000;

    private final List<Saved> objects = new ArrayList<>();
    /** Those that are behind a {@link Fields#isLive} object. */
    private final List<Saved> liveObjects = new ArrayList<>();

    private Snapshot() {}

    /** Leaves out the objects that are in {@code seen}, and adds the others there. Null if it is too large. */
    static Snapshot of(Class<?> type, Set<Object> seen) {
        Snapshot snapshot = new Snapshot();
        Deque<Object> plain = new ArrayDeque<>();
        Deque<Object> live = new ArrayDeque<>();
        Fields statics = Fields.ofClass(type, true);
        save(statics.staticBase, statics, snapshot.objects, plain);
        while (!plain.isEmpty() || !live.isEmpty()) {
            boolean isBehindLive = !live.isEmpty();
            Object object = isBehindLive ? live.pop() : plain.pop();
            if (object instanceof String || !seen.add(object)) {
                continue;
            }
            if (seen.size() > MOST_OBJECTS) {
                return null;
            }
            Fields fields = object.getClass().isArray() ? null : Fields.ofInstances(object.getClass());
            boolean isLive = isBehindLive || fields != null && fields.isLive;
            save(object, fields, isLive ? snapshot.liveObjects : snapshot.objects, isLive ? live : plain);
        }
        return snapshot;
    }

    /** For a class without an initialiser, whatever its fields hold by now. */
    static Snapshot ofDefaults(Class<?> type) {
        Snapshot snapshot = new Snapshot();
        Fields statics = Fields.ofClass(type, false);
        snapshot.objects.add(new SavedFields(statics.staticBase, statics));
        return snapshot;
    }

    boolean isIntact() {
        return areIntact(objects) && areIntact(liveObjects);
    }

    /** False if that cannot be done. */
    boolean restore() {
        if (!areIntact(liveObjects)) {
            return false;
        }
        for (int i = 0; i < objects.size(); i++) {
            if (!objects.get(i).isIntact()) {
                objects.get(i).restore();
            }
        }
        return true;
    }

    private static boolean areIntact(List<Saved> all) {
        for (int i = 0; i < all.size(); i++) {
            if (!all.get(i).isIntact()) {
                return false;
            }
        }
        return true;
    }

    /** {@code fields} is null for an array. What the object refers to goes into {@code next}. */
    private static void save(Object object, Fields fields, List<Saved> into, Deque<Object> next) {
        if (fields == null) {
            if (Array.getLength(object) > 0) {
                into.add(new SavedArray(object));
            }
            if (object instanceof Object[]) {
                follow(next, (Object[]) object);
            }
            return;
        }
        if (!fields.isEmpty()) {
            SavedFields saved = new SavedFields(object, fields);
            saved.read();
            into.add(saved);
            follow(next, saved.references);
        }
        for (Field constant : fields.constants) {
            try {
                follow(next, new Object[] {constant.get(object)});
            } catch (IllegalAccessException closed) {
                throw new IllegalStateException(closed);
            }
        }
        if (object instanceof Reference && object.getClass().getClassLoader() == null) {
            follow(next, new Object[] {((Reference<?>) object).get()});
        }
    }

    private static void follow(Deque<Object> next, Object[] objects) {
        for (Object object : objects) {
            if (object != null) {
                next.push(object);
            }
        }
    }

    private abstract static class Saved {
        abstract boolean isIntact();

        abstract void restore();
    }

    private static final class SavedFields extends Saved {
        final Object[] references;
        private final long[] primitives;
        private final Object holder;
        private final Fields fields;

        /** With zeros and nulls. */
        SavedFields(Object holder, Fields fields) {
            this.holder = holder;
            this.fields = fields;
            references = new Object[fields.references.length];
            primitives = new long[fields.primitives.length];
        }

        void read() {
            for (int i = 0; i < references.length; i++) {
                references[i] = Fields.UNSAFE.getObject(holder, fields.references[i]);
            }
            for (int i = 0; i < primitives.length; i++) {
                primitives[i] = fields.primitive(holder, i);
            }
        }

        @Override
        boolean isIntact() {
            for (int i = 0; i < references.length; i++) {
                if (references[i] != Fields.UNSAFE.getObject(holder, fields.references[i])) {
                    return false;
                }
            }
            for (int i = 0; i < primitives.length; i++) {
                if (primitives[i] != fields.primitive(holder, i)) {
                    return false;
                }
            }
            return true;
        }

        @Override
        void restore() {
            for (int i = 0; i < references.length; i++) {
                Fields.UNSAFE.putObject(holder, fields.references[i], references[i]);
            }
            for (int i = 0; i < primitives.length; i++) {
                fields.setPrimitive(holder, i, primitives[i]);
            }
        }
    }

    private static final class SavedArray extends Saved {
        private final Object array;
        private final Object copy;

        SavedArray(Object array) {
            this.array = array;
            copy = Array.newInstance(array.getClass().getComponentType(), Array.getLength(array));
            System.arraycopy(array, 0, copy, 0, Array.getLength(array));
        }

        @Override
        boolean isIntact() {
            if (!(array instanceof Object[])) {
                return Objects.deepEquals(array, copy);
            }
            // The elements' own equals() is the project's code.
            Object[] now = (Object[]) array;
            Object[] before = (Object[]) copy;
            for (int i = 0; i < now.length; i++) {
                if (now[i] != before[i]) {
                    return false;
                }
            }
            return true;
        }

        @Override
        void restore() {
            System.arraycopy(copy, 0, array, 0, Array.getLength(array));
        }
    }
}
