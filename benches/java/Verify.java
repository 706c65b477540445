import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;

/** Reads what the agent's `rewrite` example prints, and has the JVM verify each class in both of its forms. */
public final class Verify extends ClassLoader {
    private final Map<String, byte[]> classes = new TreeMap<>();

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = name.startsWith("java.") ? null : classes.get(name);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : bytes == null ? super.loadClass(name, resolve) : defineClass(name, bytes, 0, bytes.length);
    }

    /** Asking for constructors links a class without initialising it. Returns what went wrong, if anything. */
    private Throwable link(String name) {
        try {
            Class<?> type = loadClass(name);
            type.getConstructors();
            return type.getClassLoader() == this ? null : new ClassNotFoundException("it is built in");
        } catch (ClassNotFoundException | LinkageError | SecurityException failure) {
            return failure;
        }
    }

    private static byte[] field(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    public static void main(String[] args) throws IOException {
        Verify before = new Verify();
        Verify after = new Verify();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(System.in))) {
            while (true) {
                String name = new String(field(in), StandardCharsets.UTF_8).replace('/', '.');
                before.classes.putIfAbsent(name, field(in));
                after.classes.putIfAbsent(name, field(in));
            }
        } catch (EOFException end) {
            // All classes are in.
        }
        int verified = 0;
        int broken = 0;
        for (String name : before.classes.keySet()) {
            if (before.link(name) == null) {
                verified++;
                Throwable failure = after.link(name);
                if (failure != null && broken++ < 3) {
                    System.out.println(name + ": " + failure);
                }
            }
        }
        System.out.println(before.classes.size() + " classes, " + verified + " verified before, " + broken + " broken");
        System.exit(broken == 0 && verified > 0 ? 0 : 1);
    }
}
