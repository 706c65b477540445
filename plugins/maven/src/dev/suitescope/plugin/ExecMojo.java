package dev.suitescope.plugin;

import java.io.IOException;
import java.util.Arrays;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.codehaus.plexus.util.cli.CommandLineUtils;

/** Runs a suitescope command, once for the whole build. Any exit code but 0 fails the build. */
@Mojo(name = "exec", aggregator = true, threadSafe = true)
public final class ExecMojo extends BinaryMojo {
    /** The command and its arguments. Quotes keep words together. */
    @Parameter(property = "suitescope.args", defaultValue = "--help")
    private String args;

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        ProcessBuilder command = new ProcessBuilder(binary().program()).directory(root()).inheritIO();
        command.command().addAll(Arrays.asList(words()));
        int status;
        try {
            status = command.start().waitFor();
        } catch (IOException | InterruptedException failure) {
            throw new MojoExecutionException("cannot run suitescope: " + failure.getMessage(), failure);
        }
        if (status != 0) {
            throw new MojoFailureException("`suitescope " + args + "` exited with " + status);
        }
    }

    private String[] words() throws MojoFailureException {
        try {
            return CommandLineUtils.translateCommandline(args);
        } catch (Exception unbalanced) {
            throw new MojoFailureException("cannot read suitescope.args: " + unbalanced.getMessage(), unbalanced);
        }
    }
}
