package dev.suitescope.plugin;

import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Specs;
import org.gradle.api.tasks.testing.Test;

/** Has every test task of a project record, and adds the task `suitescope`. */
public final class SuitescopePlugin implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        String version = SuitescopePlugin.class.getPackage().getImplementationVersion();
        String artifact = "dev.suitescope:suitescope:" + version + ":" + Binary.classifier() + "@exe";
        FileCollection binary = project.getConfigurations().detachedConfiguration(project.getDependencies().create(artifact));

        project.getTasks().register("suitescope", RunCommand.class, task -> {
            task.setGroup("verification");
            task.setDescription("Runs a suitescope command, as in --args='report --open'.");
            task.getBinary().from(binary);
            task.getRoot().set(project.getRootDir());
            task.mustRunAfter(project.getTasks().withType(Test.class));
        });
        if (!project.getProviders().gradleProperty("suitescope.skip").isPresent()) {
            recordTests(project, binary);
        }
    }

    private static void recordTests(Project project, FileCollection binary) {
        Provider<AgentOptions> options = project.getGradle().getSharedServices().registerIfAbsent("suitescope", AgentOptions.class, spec -> {});
        project.getTasks().withType(Test.class).configureEach(test -> {
            test.usesService(options);
            // A task that did not run would be missing from the profile.
            test.getOutputs().upToDateWhen(Specs.satisfyNone());
            test.getOutputs().doNotCacheIf("suitescope records the tests", Specs.satisfyAll());
            test.doFirst(new AddAgent(options, binary, project.getRootDir()));
        });
    }
}
