package dev.suitescope.plugin;

import java.io.File;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugins.annotations.Component;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** A goal that needs the binary. It comes from the repositories that the plugin came from, in the plugin's version. */
abstract class BinaryMojo extends AbstractMojo {
    @Parameter(defaultValue = "${session}", readonly = true)
    MavenSession session;

    @Parameter(defaultValue = "${project}", readonly = true)
    MavenProject project;

    @Parameter(defaultValue = "${plugin.version}", readonly = true)
    private String version;

    @Component
    private RepositorySystem repositories;

    Binary binary() throws MojoExecutionException {
        Artifact wanted = new DefaultArtifact("dev.suitescope", "suitescope", Binary.classifier(), "exe", version);
        ArtifactRequest request = new ArtifactRequest(wanted, project.getRemotePluginRepositories(), null);
        try {
            return new Binary(repositories.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile());
        } catch (ArtifactResolutionException missing) {
            throw new MojoExecutionException("no plugin repository has " + wanted + "; add this platform's binary to yours", missing);
        }
    }

    /** All modules share the results folder here. */
    File root() {
        return new File(session.getExecutionRootDirectory());
    }
}
