package suitescope.runtime;

import java.io.File;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import suitescope.numbers.Access;

/**
 * The events of {@code ZipFile}. A jar stays open for the life of the JVM, so the JDK's natives do not show who reads it.
 *
 * <p>Loading one class asks most jars on the class path, so what is of no interest ends here, without a native call.
 */
final class Archives {
    /** Tests can make archives without end. */
    private static final int MAX_KNOWN = 4096;
    private static final ConcurrentHashMap<String, Boolean> IS_WATCHED = new ConcurrentHashMap<>();

    private Archives() {}

    /** Has the JVM initialise this class. */
    static void prepare() {}

    static void opens(Object file) {
        // A subclass could tell that it was asked.
        if (file != null && file.getClass() == File.class) {
            note(((File) file).getPath(), null, Access.OPENED);
        }
    }

    /** {@code found} is the entry, or null if there is none. */
    static void looksFor(Object found, Object archive, Object name) {
        if (found != null || !((String) name).endsWith(".class")) {
            note(((ZipFile) archive).getName(), (String) name, Access.LOOKED_FOR);
        }
    }

    static void reads(Object archive, Object entry) {
        if (entry != null) {
            note(((ZipFile) archive).getName(), ((ZipEntry) entry).getName(), Access.OPENED);
        }
    }

    static void lists(Object archive) {
        note(((ZipFile) archive).getName(), "", Access.LISTED);
    }

    private static void note(String path, String entry, int access) {
        if (path != null && isWatched(path)) {
            Agent.archiveRead(path, entry, access);
        }
    }

    private static boolean isWatched(String path) {
        Boolean isWatched = IS_WATCHED.get(path);
        if (isWatched == null) {
            if (IS_WATCHED.size() >= MAX_KNOWN) {
                IS_WATCHED.clear();
            }
            isWatched = Agent.watchesArchive(path);
            IS_WATCHED.put(path, isWatched);
        }
        return isWatched;
    }
}
