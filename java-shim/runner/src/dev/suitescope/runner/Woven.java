package dev.suitescope.runner;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipFile;

/** The jar of the project's classes with their mutants woven in. {@code jar.rs} of {@code analysis/mutation} writes it. */
final class Woven {
    final int marks;
    /** In the order of their marks. */
    final List<Entry> classes = new ArrayList<>();

    private final ZipFile jar;
    private final Map<String, Entry> byName = new HashMap<>();
    /** By mark; null for one of no class here. */
    private final Entry[] owners;

    /** The folder or jar that classes were compiled into. */
    static final class Root {
        final URL location;
        /** Null for a folder. */
        final Manifest manifest;

        Root(File file) throws IOException {
            location = file.getCanonicalFile().toURI().toURL();
            try (JarFile packed = file.isFile() ? new JarFile(file) : null) {
                manifest = packed == null ? null : packed.getManifest();
            }
        }
    }

    static final class Entry {
        String name;
        int position;
        Root root;
        /** Whether it has static fields, but no initialiser that would tell when they are set. */
        boolean hasBareStatics;
        /** The marks of the supertypes that are initialised with it. */
        int[] supertypes;
        private volatile byte[] bytes;
    }

    Woven(String path) throws IOException {
        jar = new ZipFile(path);
        InputStream table = jar.getInputStream(jar.getEntry("META-INF/suitescope-marks"));
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(table, StandardCharsets.UTF_8))) {
            marks = Integer.parseInt(lines.readLine());
            owners = new Entry[marks];
            Root root = null;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String[] words = line.split("\t");
                if (words[0].equals("root")) {
                    root = new Root(new File(words[1]));
                } else {
                    add(words, root);
                }
            }
        }
    }

    private void add(String[] words, Root root) {
        Entry entry = new Entry();
        entry.name = words[1];
        entry.position = classes.size();
        entry.root = root;
        Arrays.fill(owners, Integer.parseInt(words[2]), Integer.parseInt(words[3]), entry);
        entry.hasBareStatics = Boolean.parseBoolean(words[4]);
        entry.supertypes = new int[words.length - 5];
        for (int i = 0; i < entry.supertypes.length; i++) {
            entry.supertypes[i] = Integer.parseInt(words[5 + i]);
        }
        classes.add(entry);
        byName.put(entry.name, entry);
    }

    /** Null for a library's class. */
    Entry named(String name) {
        return byName.get(name);
    }

    Entry ownerOf(int mark) {
        return owners[mark];
    }

    byte[] bytesOf(Entry entry) throws IOException {
        if (entry.bytes == null) {
            entry.bytes = read(jar.getInputStream(jar.getEntry(entry.name.replace('.', '/') + ".class")));
        }
        return entry.bytes;
    }

    static byte[] read(InputStream stream) throws IOException {
        try (InputStream in = stream) {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            byte[] chunk = new byte[8192];
            for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
                all.write(chunk, 0, length);
            }
            return all.toByteArray();
        }
    }
}
