package dev.suitescope.maven;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** One file of facts for suitescope: lines of a key, a tab and a value. */
final class Note {
    private static final AtomicInteger WRITTEN = new AtomicInteger();

    private final StringBuilder text = new StringBuilder();

    Note(String kind, Object folder) {
        add("kind", kind);
        add("folder", folder);
    }

    /** A collection gives a line for each element, and null gives none. */
    Note add(String key, Object value) {
        if (value instanceof Iterable) {
            ((Iterable<?>) value).forEach(element -> add(key, element));
        } else if (value != null) {
            String escaped = value.toString().replace("%", "%25").replace("\n", "%0A").replace("\r", "%0D");
            text.append(key).append('\t').append(escaped).append('\n');
        }
        return this;
    }

    /** The file gets its name once it is whole, as suitescope reads the notes while other modules write theirs. */
    Path save(Path folder) throws IOException {
        // Names sort by age, since a later note of a project takes the place of an earlier one.
        Path draft = Files.createTempFile(Files.createDirectories(folder), String.format("%06d-", WRITTEN.incrementAndGet()), ".draft");
        Files.write(draft, text.toString().getBytes(StandardCharsets.UTF_8));
        return Files.move(draft, draft.resolveSibling(draft.getFileName().toString().replace(".draft", ".note")));
    }
}
