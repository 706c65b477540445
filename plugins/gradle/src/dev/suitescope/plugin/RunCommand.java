package dev.suitescope.plugin;

import java.io.File;
import javax.inject.Inject;
import org.apache.tools.ant.types.Commandline;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.options.Option;
import org.gradle.process.ExecOperations;

/** Runs a suitescope command in the root project's folder. Any exit code but 0 fails the build. */
public abstract class RunCommand extends DefaultTask {
    @Internal
    @Option(option = "args", description = "The command and its arguments. Quotes keep words together.")
    public abstract Property<String> getArgs();

    @Internal
    public abstract ConfigurableFileCollection getBinary();

    @Internal
    public abstract Property<File> getRoot();

    @Inject
    protected abstract ExecOperations getProcesses();

    @TaskAction
    public void run() {
        getProcesses().exec(command -> {
            command.executable(new Binary(getBinary().getSingleFile()).program());
            command.args((Object[]) Commandline.translateCommandline(getArgs().getOrElse("--help")));
            command.workingDir(getRoot().get());
        });
    }
}
