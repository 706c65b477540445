package dev.suitescope.plugin;

import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import org.gradle.api.logging.Logging;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/**
 * The test JVMs' options. The first task asks for all, as each call begins a new run.
 *
 * <p>Projects may each load the plugin anew, so they know this service by an interface of the JDK's.
 */
public abstract class AgentOptions implements BuildService<BuildServiceParameters.None>, BiFunction<File, File, List<String>> {
    private List<String> options;

    @Override
    public synchronized List<String> apply(File binary, File root) {
        if (options == null) {
            options = ask(new Binary(binary), root);
        }
        return options;
    }

    private static List<String> ask(Binary binary, File root) {
        try {
            return binary.prepareAgent(root);
        } catch (IOException failure) {
            Logging.getLogger(AgentOptions.class).warn("suitescope will not record these tests: {}", failure.getMessage());
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
        }
        return Collections.emptyList();
    }
}
