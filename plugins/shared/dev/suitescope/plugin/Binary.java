package dev.suitescope.plugin;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The suitescope binary as a Maven artifact. Both plugins compile this file. */
final class Binary {
    private final File file;

    Binary(File file) {
        this.file = file;
    }

    /** The artifact's classifier for this machine, as `scripts/platforms/names.sh` has it. */
    static String classifier() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
        if (system.startsWith("windows")) {
            return "windows-" + processor;
        }
        if (system.startsWith("mac")) {
            return "macos-" + processor;
        }
        return (new File("/etc/alpine-release").exists() ? "alpine" : system) + "-" + processor;
    }

    /** Its path. A repository keeps no permissions, so this gives it the one to run. */
    String program() {
        file.setExecutable(true);
        return file.getPath();
    }

    /** Begins a new run in the project's results folder, and returns the options for its test JVMs. */
    List<String> prepareAgent(File project) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(program(), "prepare-agent").directory(project).redirectErrorStream(true).start();
        try (BufferedReader output = new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
            List<String> lines = output.lines().collect(Collectors.toList());
            if (process.waitFor() != 0) {
                throw new IOException(String.join("\n", lines));
            }
            return lines;
        }
    }
}
