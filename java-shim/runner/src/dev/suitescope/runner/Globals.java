package dev.suitescope.runner;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Notices which system properties, and whether the locale, a test leaves changed. It can also put one back. */
final class Globals {
    private static final String PROPERTY = "property:";
    /** The JVM sets this itself, when it is first asked for the time. */
    private static final String ZONE_PROPERTY = PROPERTY + "user.timezone";

    private final Map<String, Object> atStart = read();
    private final List<String> undone;
    private Map<String, Object> last = atStart;

    /** The names are {@code property:NAME}, {@code locale} and {@code time-zone}. */
    Globals(List<String> undone) {
        this.undone = undone;
    }

    /** Gives the name of each that has changed since the last call. */
    synchronized void check(Consumer<String> onChange) {
        Map<String, Object> now;
        try {
            undone.forEach(this::undo);
            now = read();
        } catch (RuntimeException refusedByATestsSecurityManager) {
            return;
        }
        if (!now.equals(last)) {
            Set<String> names = new TreeSet<>(now.keySet());
            names.addAll(last.keySet());
            names.stream().filter(name -> !Objects.equals(now.get(name), last.get(name))).forEach(onChange);
        }
        last = now;
    }

    private static Map<String, Object> read() {
        Map<String, Object> values = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            values.put(PROPERTY + name, System.getProperties().getProperty(name));
        }
        values.remove(ZONE_PROPERTY);
        values.put("locale", Arrays.asList(
                Locale.getDefault(), Locale.getDefault(Locale.Category.DISPLAY), Locale.getDefault(Locale.Category.FORMAT)));
        return values;
    }

    private void undo(String name) {
        Object value = atStart.get(name);
        if (name.equals("time-zone")) {
            TimeZone.setDefault(null);
        } else if (name.equals("locale")) {
            List<?> locales = (List<?>) value;
            Locale.setDefault((Locale) locales.get(0));
            Locale.setDefault(Locale.Category.DISPLAY, (Locale) locales.get(1));
            Locale.setDefault(Locale.Category.FORMAT, (Locale) locales.get(2));
        } else if (value == null) {
            System.getProperties().remove(name.substring(PROPERTY.length()));
        } else {
            System.getProperties().put(name.substring(PROPERTY.length()), value);
        }
    }
}
