package dev.suitescope.maven;

import static dev.suitescope.runner.Reflect.call;

import dev.suitescope.runner.Reflect;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.maven.eventspy.EventSpy;

/** A Maven extension that notes each module's folders, libraries and test settings as the build itself worked them out. */
public final class Spy implements EventSpy {
    /** The results of the executions that are running. */
    private final Map<Object, Results> running = Collections.synchronizedMap(new IdentityHashMap<>());

    public Spy() {}

    @Override
    public void init(Context context) {}

    @Override
    public void close() {}

    /** The environment is read for each event, since under mvnd one instance serves many builds. */
    @Override
    public void onEvent(Object event) throws IOException {
        String notes = System.getenv("SUITESCOPE_NOTES");
        if (notes == null || !Reflect.type("org.apache.maven.execution.ExecutionEvent").isInstance(event)) {
            return;
        }
        Path folder = Paths.get(notes);
        String type = call(event, "getType").toString();
        Object project = call(event, "getProject");
        Object execution = call(event, "getMojoExecution");
        if (type.equals("MojoStarted")) {
            goalBegins(call(event, "getSession"), project, execution, folder);
        } else if (type.equals("MojoSucceeded") || type.equals("MojoFailed")) {
            Results results = running.remove(execution);
            if (results != null) {
                results.read().save(folder.resolve("results"));
            }
        } else if (type.equals("ProjectSucceeded") || type.equals("ProjectFailed")) {
            describe(project).add("failed", type.equals("ProjectFailed")).save(folder);
        }
    }

    private void goalBegins(Object session, Object project, Object execution, Path notes) throws IOException {
        // watch lets the tests be, compile skips them, and test runs them past failures.
        String mode = System.getenv("SUITESCOPE_MODE");
        if (Surefire.runsTests(execution)) {
            Surefire tests = new Surefire(session, project, execution);
            // Maven may be killed before the project ends.
            describe(project).save(notes);
            tests.describe().save(notes);
            if (mode.equals("compile")) {
                tests.skip();
            } else {
                prepare(tests, mode);
                running.put(execution, tests.results());
            }
        } else if (Surefire.judgesTests(execution) && !mode.equals("watch")) {
            // It would fail the build on what Failsafe found, even in an earlier build.
            new Settings(session, execution).set("testFailureIgnore", "true");
        } else if (call(execution, "getArtifactId").equals("maven-compiler-plugin")) {
            String encoding = new Settings(session, execution).value("encoding");
            new Note("compiler", call(project, "getBasedir")).add("encoding", encoding).save(notes);
        }
    }

    private static void prepare(Surefire tests, String mode) throws IOException {
        tests.setDefault(System.getenv("SUITESCOPE_STACK"));
        tests.addJvmArguments(System.getenv("SUITESCOPE_JVM_ARGS"));
        if (mode.equals("test")) {
            tests.ignoreFailures();
            String selection = System.getenv("SUITESCOPE_SELECTION");
            if (selection != null) {
                tests.select(Paths.get(selection));
            }
        }
    }

    private static Note describe(Object project) {
        Object build = call(project, "getBuild");
        Note note = new Note("project", call(project, "getBasedir"));
        note.add("program", call(build, "getOutputDirectory")).add("tests", call(build, "getTestOutputDirectory"));
        note.add("program-source", call(project, "getCompileSourceRoots")).add("test-source", call(project, "getTestCompileSourceRoots"));
        note.add("encoding", ((Properties) call(project, "getProperties")).getProperty("project.build.sourceEncoding"));
        note.add("packaging", call(project, "getPackaging")).add("program-jar", call(call(project, "getArtifact"), "getFile"));
        for (Object attached : (List<?>) call(project, "getAttachedArtifacts")) {
            note.add("tests-jar", "tests".equals(call(attached, "getClassifier")) ? call(attached, "getFile") : null);
        }
        for (Object plugin : (List<?>) call(project, "getBuildPlugins")) {
            if (call(plugin, "getArtifactId").equals("maven-failsafe-plugin") && !((List<?>) call(plugin, "getExecutions")).isEmpty()) {
                note.add("has-failsafe", true);
            }
        }
        addLibraries(project, Collections.emptyList(), note);
        return note;
    }

    static void addLibraries(Object project, List<String> excluded, Note note) {
        for (Object artifact : (Iterable<?>) call(project, "getArtifacts")) {
            boolean isExcluded = excluded.contains(call(artifact, "getGroupId") + ":" + call(artifact, "getArtifactId"));
            if (!isExcluded && (Boolean) call(call(artifact, "getArtifactHandler"), "isAddedToClasspath")) {
                note.add("test".equals(call(artifact, "getScope")) ? "test-library" : "library", call(artifact, "getFile"));
            }
        }
    }
}
