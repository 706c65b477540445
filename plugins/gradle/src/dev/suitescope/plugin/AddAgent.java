package dev.suitescope.plugin;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.testing.Test;

/** Gives a test task the agent as it starts. Its own options come later, so that its stack size wins. */
final class AddAgent implements Action<Task> {
    private final Provider<? extends BiFunction<File, File, List<String>>> options;
    private final FileCollection binary;
    private final File root;

    AddAgent(Provider<? extends BiFunction<File, File, List<String>>> options, FileCollection binary, File root) {
        this.options = options;
        this.binary = binary;
        this.root = root;
    }

    @Override
    public void execute(Task task) {
        Test test = (Test) task;
        List<String> all = new ArrayList<>(options.get().apply(binary.getSingleFile(), root));
        if (test.getJvmArgs() != null) {
            all.addAll(test.getJvmArgs());
        }
        test.setJvmArgs(all);
    }
}
