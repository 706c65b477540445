package dev.suitescope.runner;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/** What the JDK keeps for a whole JVM and tests often change, as it was before the first trial. */
final class JvmSettings {
    /** A mutant may print without end. */
    private final PrintStream nowhere = new Discarder();
    private final InputStream in = System.in;
    private final Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
    private final SecurityManager securityManager = System.getSecurityManager();
    // Asking for these sets properties, so they come first.
    private final TimeZone timeZone = TimeZone.getDefault();
    private final Locale locale = Locale.getDefault();
    private final Locale displayLocale = Locale.getDefault(Locale.Category.DISPLAY);
    private final Locale formatLocale = Locale.getDefault(Locale.Category.FORMAT);
    private final Properties properties = System.getProperties();
    private final Map<Object, Object> propertyValues = new HashMap<>(properties);

    private static final class Discarder extends PrintStream {
        Discarder() {
            super(new OutputStream() {
                @Override
                public void write(int oneByte) {}

                @Override
                public void write(byte[] bytes, int start, int length) {}
            });
        }

        @Override
        public void close() {}
    }

    /** Whether properties, locales or the time zone have changed. */
    boolean haveOtherSettings() {
        return System.getProperties() != properties
                || !propertyValues.equals(properties)
                || Locale.getDefault() != locale
                || Locale.getDefault(Locale.Category.DISPLAY) != displayLocale
                || Locale.getDefault(Locale.Category.FORMAT) != formatLocale
                || !timeZone.equals(TimeZone.getDefault());
    }

    /** False if that cannot be done. */
    boolean restore() {
        if (System.getSecurityManager() != securityManager) {
            return false;
        }
        if (System.out != nowhere || System.err != nowhere || System.in != in) {
            System.setOut(nowhere);
            System.setErr(nowhere);
            System.setIn(in);
        }
        Thread.setDefaultUncaughtExceptionHandler(handler);
        if (haveOtherSettings()) {
            TimeZone.setDefault(timeZone);
            Locale.setDefault(locale);
            Locale.setDefault(Locale.Category.DISPLAY, displayLocale);
            Locale.setDefault(Locale.Category.FORMAT, formatLocale);
            properties.keySet().retainAll(propertyValues.keySet());
            properties.putAll(propertyValues);
            System.setProperties(properties);
        }
        return true;
    }
}
