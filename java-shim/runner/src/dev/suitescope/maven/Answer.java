package dev.suitescope.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What suitescope says that an execution may leave out: lines of a key, a tab and a value. */
final class Answer {
    private static final int POLL_MILLIS = 10;
    /** Half a minute. Polls are counted, since the clock also runs while the machine sleeps. */
    private static final int MOST_SILENT_POLLS = 3000;

    private final List<String> lines;

    private Answer(List<String> lines) {
        this.lines = lines;
    }

    /** Waits for it. It is empty if suitescope's pulse stops, as it does when suitescope is killed. */
    static Answer to(Note question, Path folder) throws IOException, InterruptedException {
        Path file = folder.resolve(question.save(folder).getFileName().toString().replace(".note", ".answer"));
        File pulse = folder.resolve("pulse").toFile();
        long beats = 0;
        int silentPolls = 0;
        while (!Files.exists(file) && silentPolls < MOST_SILENT_POLLS) {
            Thread.sleep(POLL_MILLIS);
            silentPolls = pulse.length() == beats ? silentPolls + 1 : 0;
            beats = pulse.length();
        }
        return new Answer(Files.exists(file) ? Files.readAllLines(file) : Collections.emptyList());
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    boolean has(String key) {
        return !all(key).isEmpty();
    }

    List<String> all(String key) {
        List<String> values = new ArrayList<>();
        for (String line : lines) {
            if (line.startsWith(key + "\t")) {
                values.add(line.substring(key.length() + 1));
            }
        }
        return values;
    }
}
