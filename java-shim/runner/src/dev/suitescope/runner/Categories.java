package dev.suitescope.runner;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** The JUnit 4 categories of a test, with those of the classes around it. */
final class Categories {
    static final Categories NONE = new Categories(Collections.emptyList());

    private final List<Class<?>> types;

    private Categories(List<Class<?>> types) {
        this.types = types;
    }

    /** These, and those that the annotations name. */
    Categories and(Collection<Annotation> annotations) {
        List<Class<?>> all = new ArrayList<>(types);
        for (Annotation annotation : annotations) {
            if (annotation.annotationType().getName().equals("org.junit.experimental.categories.Category")) {
                all.addAll(Arrays.asList((Class<?>[]) Reflect.call(annotation, "value")));
            }
        }
        return new Categories(all);
    }

    boolean isEmpty() {
        return types.isEmpty();
    }

    /** Whether one is of this type. Surefire also takes any ending of a category's own name, and a final {@code .class}. */
    boolean include(String name, boolean asSurefire) {
        String wanted = asSurefire ? name.replaceFirst("\\.class$", "") : name;
        return types.stream().anyMatch(type -> isA(type, wanted) || asSurefire && type.getName().endsWith(wanted));
    }

    private static boolean isA(Class<?> type, String name) {
        return type != null && (type.getName().equals(name) || isA(type.getSuperclass(), name)
                || Arrays.stream(type.getInterfaces()).anyMatch(parent -> isA(parent, name)));
    }
}
