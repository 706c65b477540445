package dev.suitescope.maven;

import static dev.suitescope.runner.Reflect.call;

import dev.suitescope.runner.Reflect;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.maven.eventspy.EventSpy;

/** A Maven extension that notes each module's folders, libraries and test settings as the build itself worked them out. */
public final class Spy implements EventSpy {
    /** The executions that are running tests. A parallel build has several. */
    private final Map<Object, Surefire> running = Collections.synchronizedMap(new IdentityHashMap<>());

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
        if (type.equals("SessionStarted")) {
            Projects.members(call(event, "getSession")).save(folder);
        } else if (type.equals("MojoStarted")) {
            goalBegins(call(event, "getSession"), project, execution, folder);
        } else if (type.equals("MojoSucceeded") || type.equals("MojoFailed")) {
            Surefire tests = running.remove(execution);
            if (tests != null) {
                tests.finish().save(folder.resolve("results"));
            }
        } else if (type.equals("ProjectSucceeded") || type.equals("ProjectFailed")) {
            Projects.describe(project).add("failed", type.equals("ProjectFailed")).save(folder);
        }
    }

    private void goalBegins(Object session, Object project, Object execution, Path notes) throws IOException {
        // watch lets the tests be, compile skips them, and test runs them past failures.
        String mode = System.getenv("SUITESCOPE_MODE");
        if (Surefire.runsTests(execution)) {
            Surefire tests = new Surefire(session, project, execution);
            // Maven may be killed before the project ends.
            Projects.describe(project).save(notes);
            tests.describe().save(notes);
            if (mode.equals("compile")) {
                tests.skip();
            } else {
                prepare(tests, mode);
                tests.watchResults();
                running.put(execution, tests);
            }
        } else if (Surefire.judgesTests(execution) && !mode.equals("watch")) {
            // It would fail the build on what Failsafe found, even in an earlier build.
            Settings settings = new Settings(session, execution);
            settings.set("testFailureIgnore", "true");
            if (System.getenv("SUITESCOPE_QUESTIONS") != null) {
                settings.set("failIfNoTests", "false");
            }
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
        }
        String questions = System.getenv("SUITESCOPE_QUESTIONS");
        if (questions != null) {
            try {
                tests.narrow(Paths.get(questions));
            } catch (InterruptedException cancelled) {
                // A daemon whose client has gone ends the build so.
                tests.skip();
                Thread.currentThread().interrupt();
            }
        }
    }
}
