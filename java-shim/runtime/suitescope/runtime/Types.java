package suitescope.runtime;

/** Stands for {@code instanceof}, as the boot loader cannot name a framework's classes. */
final class Types {
    private Types() {}

    static boolean isA(Object object, String className) {
        Class<?> type = object == null ? null : object.getClass();
        while (type != null && !type.getName().equals(className)) {
            type = type.getSuperclass();
        }
        return type != null;
    }
}
