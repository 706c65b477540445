package dev.suitescope.maven;

import static dev.suitescope.runner.Reflect.call;

import java.util.Collections;
import java.util.List;
import java.util.Properties;

/** Describes Maven's projects in notes. */
final class Projects {
    private Projects() {}

    /** The folders of all modules, so that a module's name does not depend on which have been built so far. */
    static Note members(Object session) {
        Note note = new Note("build", call(session, "getExecutionRootDirectory"));
        for (Object project : (List<?>) call(session, "getProjects")) {
            if (!call(project, "getPackaging").equals("pom")) {
                note.add("member", call(project, "getBasedir"));
            }
        }
        return note;
    }

    /** Its folders, jars and libraries, as far as the build has come. */
    static Note describe(Object project) {
        Object build = call(project, "getBuild");
        Note note = new Note("project", call(project, "getBasedir"));
        note.add("program", call(build, "getOutputDirectory")).add("tests", call(build, "getTestOutputDirectory"));
        note.add("program-source", call(project, "getCompileSourceRoots")).add("test-source", call(project, "getTestCompileSourceRoots"));
        note.add("encoding", ((Properties) call(project, "getProperties")).getProperty("project.build.sourceEncoding"));
        note.add("packaging", call(project, "getPackaging")).add("program-jar", call(call(project, "getArtifact"), "getFile"));
        for (Object attached : (List<?>) call(project, "getAttachedArtifacts")) {
            if ("tests".equals(call(attached, "getClassifier"))) {
                note.add("tests-jar", call(attached, "getFile"));
            }
        }
        for (Object plugin : (List<?>) call(project, "getBuildPlugins")) {
            if (call(plugin, "getArtifactId").equals("maven-failsafe-plugin") && !((List<?>) call(plugin, "getExecutions")).isEmpty()) {
                note.add("has-failsafe", true);
            }
        }
        addLibraries(project, Collections.emptyList(), note);
        return note;
    }

    /** Each of {@code excluded} is a group, a colon and an artifact. */
    static void addLibraries(Object project, List<String> excluded, Note note) {
        for (Object artifact : (Iterable<?>) call(project, "getArtifacts")) {
            boolean isExcluded = excluded.contains(call(artifact, "getGroupId") + ":" + call(artifact, "getArtifactId"));
            if (!isExcluded && (Boolean) call(call(artifact, "getArtifactHandler"), "isAddedToClasspath")) {
                note.add("test".equals(call(artifact, "getScope")) ? "test-library" : "library", call(artifact, "getFile"));
            }
        }
    }
}
