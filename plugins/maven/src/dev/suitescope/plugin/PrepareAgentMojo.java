package dev.suitescope.plugin;

import java.io.IOException;
import java.util.stream.Collectors;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.eclipse.aether.SessionData;

/** Puts the agent into the property from which Surefire and Failsafe take their JVMs' options. */
@Mojo(name = "prepare-agent", defaultPhase = LifecyclePhase.INITIALIZE, threadSafe = true)
public final class PrepareAgentMojo extends BinaryMojo {
    private static final String KEY = "dev.suitescope.options";

    /** The property to set. What it already holds comes after our options. */
    @Parameter(property = "suitescope.propertyName", defaultValue = "argLine")
    private String propertyName;

    /** Record nothing. */
    @Parameter(property = "suitescope.skip", defaultValue = "false")
    private boolean skip;

    @Override
    public void execute() {
        String theirs = project.getProperties().getProperty(propertyName, "");
        String ours = skip ? "" : optionsOfThisBuild();
        // It is set even to nothing, so that `@{argLine}` has a value.
        project.getProperties().setProperty(propertyName, theirs.contains(ours) ? theirs : (ours + " " + theirs).trim());
    }

    /** The first module asks for all, as each call begins a new run. */
    private String optionsOfThisBuild() {
        SessionData shared = session.getRepositorySession().getData();
        synchronized (shared) {
            if (shared.get(KEY) == null) {
                shared.set(KEY, askForOptions());
            }
            return (String) shared.get(KEY);
        }
    }

    private String askForOptions() {
        try {
            return binary().prepareAgent(root()).stream().map(option -> '"' + option + '"').collect(Collectors.joining(" "));
        } catch (IOException | MojoExecutionException failure) {
            getLog().warn("suitescope will not record these tests: " + failure.getMessage());
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
        }
        return "";
    }
}
