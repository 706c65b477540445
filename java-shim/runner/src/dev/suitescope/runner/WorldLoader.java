package dev.suitescope.runner;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Loads the project's woven classes anew. Libraries and resources stay with the class path, and so stay warm. */
final class WorldLoader extends URLClassLoader {
    static final String SWITCH = "dev.suitescope.runner.Switch";

    private static volatile byte[] switchBytes;

    static {
        registerAsParallelCapable();
    }

    /** The classes with {@link Woven.Entry#hasBareStatics} that the world has not seen yet. */
    final Queue<Woven.Entry> unseen = new ConcurrentLinkedQueue<>();

    private final Woven woven;
    private final Set<String> packages = ConcurrentHashMap.newKeySet();

    WorldLoader(Woven woven) {
        super(new URL[0], WorldLoader.class.getClassLoader());
        this.woven = woven;
    }

    Class<?> loaded(Woven.Entry entry) {
        return findLoadedClass(entry.name);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Woven.Entry entry = woven.named(name);
        if (entry == null && !name.equals(SWITCH)) {
            return Class.forName(name, false, getParent());
        }
        synchronized (getClassLoadingLock(name)) {
            try {
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : entry == null ? defineSwitch() : define(entry);
            } catch (IOException unreadable) {
                throw new ClassNotFoundException(name, unreadable);
            }
        }
    }

    private Class<?> defineSwitch() throws IOException {
        if (switchBytes == null) {
            switchBytes = Woven.read(WorldLoader.class.getResourceAsStream("Switch.class"));
        }
        return defineClass(SWITCH, switchBytes, 0, switchBytes.length);
    }

    private Class<?> define(Woven.Entry entry) throws IOException {
        int dot = entry.name.lastIndexOf('.');
        if (dot > 0 && packages.add(entry.name.substring(0, dot))) {
            describePackage(entry.name.substring(0, dot), entry.root);
        }
        byte[] bytes = woven.bytesOf(entry);
        CodeSource source = new CodeSource(entry.root.location, (CodeSigner[]) null);
        Class<?> type = defineClass(entry.name, bytes, 0, bytes.length, source);
        if (entry.hasBareStatics) {
            unseen.add(entry);
        }
        return type;
    }

    private void describePackage(String name, Woven.Root root) {
        try {
            if (root.manifest == null) {
                definePackage(name, null, null, null, null, null, null, null);
            } else {
                definePackage(name, root.manifest, root.location);
            }
        } catch (IllegalArgumentException describedAlready) {
            // Up to JDK 8 the class path's description counts as ours.
        }
    }
}
