package dev.suitescope.maven;

import static dev.suitescope.runner.Reflect.call;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** One execution of Surefire or Failsafe that is about to begin. */
final class Surefire {
    private static final String[] UNFOLLOWED = {
        "dependenciesToScan", "additionalClasspathDependencies", "classpathDependencyScopeExclude", "jdkToolchain",
        "objectFactory", "excludedEnvironmentVariables",
    };

    private final Object session;
    private final Object project;
    private final Object execution;
    private final Settings settings;
    private final File folder;

    Surefire(Object session, Object project, Object execution) {
        this.session = session;
        this.project = project;
        this.execution = execution;
        settings = new Settings(session, execution);
        folder = (File) call(project, "getBasedir");
    }

    static boolean runsTests(Object execution) {
        String goal = call(execution, "getArtifactId") + ":" + call(execution, "getGoal");
        return goal.equals("maven-surefire-plugin:test") || goal.equals("maven-failsafe-plugin:integration-test");
    }

    static boolean judgesTests(Object execution) {
        return call(execution, "getArtifactId").equals("maven-failsafe-plugin") && call(execution, "getGoal").equals("verify");
    }

    Results results() throws IOException {
        boolean writesReports = !settings.isOn("disableXmlReport") && !settings.map("statelessTestsetReporter").getOrDefault("disable", "").equals("true");
        Note note = new Note("results", folder).add("task", task());
        return new Results(note, writesReports || isSkipped() ? file(settings.value("reportsDirectory")) : null);
    }

    Note describe() throws IOException {
        Note note = new Note("tests", folder).add("task", task()).add("version", call(execution, "getVersion"));
        boolean isFailsafe = call(execution, "getGoal").equals("integration-test");
        note.add("tool", isFailsafe ? "failsafe" : "surefire");
        note.add("skipped", isSkipped());
        note.add("tests", file(settings.value("testClassesDirectory"))).add("workdir", file(settings.value("workingDirectory")));
        note.add("java", settings.value("jvm")).add("java-home", System.getProperty("java.home"));
        note.add("arg-line", argLine()).add("jvm-arg", "false".equals(settings.value("enableAssertions")) ? "-da" : null);
        systemProperties().forEach((name, value) -> note.add("jvm-arg", "-D" + name + "=" + value));
        settings.map("environmentVariables").forEach((name, value) -> note.add("environment", name + "=" + value));
        settings.list("suiteXmlFiles").forEach(suite -> note.add("testng-suite", file(suite)));
        note.add("only", settings.value("test"));
        note.add("include", settings.list("includes")).add("include", lines("includesFile"));
        note.add("exclude", settings.list("excludes")).add("exclude", lines("excludesFile"));
        note.add("tag-include", settings.list("groups")).add("tag-exclude", settings.list("excludedGroups"));
        Spy.addLibraries(project, settings.list("classpathDependencyExcludes"), note);
        settings.list("additionalClasspathElements").forEach(element -> note.add("test-library", file(element)));
        note.add("engine-include", settings.list("includeJUnit5Engines")).add("engine-exclude", settings.list("excludeJUnit5Engines"));
        for (Object dependency : (List<?>) call(call(execution, "getPlugin"), "getDependencies")) {
            note.add("plugin-library", call(dependency, "getArtifactId"));
        }
        note.add("forks-per-class", "false".equals(settings.value("reuseForks")) || "always".equals(settings.value("forkMode")));
        note.add("unfollowed", unfollowed());
        return note;
    }

    /** The settings that may change a verdict, and that suitescope's own runner does not follow. */
    private List<String> unfollowed() {
        List<String> names = new ArrayList<>();
        for (String name : UNFOLLOWED) {
            if (settings.isSet(name)) {
                names.add(name);
            }
        }
        if (!Arrays.asList(null, "filesystem", "alphabetical").contains(settings.value("runOrder"))) {
            names.add("runOrder");
        }
        if (!Arrays.asList(null, "0").contains(settings.value("rerunFailingTestsCount"))) {
            names.add("rerunFailingTestsCount");
        }
        for (String name : settings.map("properties").keySet()) {
            if (!name.equals("configurationParameters")) {
                names.add("properties/" + name);
            }
        }
        for (Object plugin : (List<?>) call(project, "getBuildPlugins")) {
            if (call(plugin, "getArtifactId").equals("maven-toolchains-plugin")) {
                names.add("maven-toolchains-plugin");
            }
        }
        return names;
    }

    private boolean isSkipped() {
        return settings.isOn("skip") || settings.isOn("skipTests") || settings.isOn("skipExec") || settings.isOn("skipITs");
    }

    void skip() {
        settings.set("skipTests", "true");
    }

    void ignoreFailures() {
        settings.set("testFailureIgnore", "true");
        if (settings.value("skipAfterFailureCount") != null) {
            settings.set("skipAfterFailureCount", "0");
        }
    }

    /** Puts an argument ahead of the project's own, which thus win. */
    void setDefault(String argument) {
        if (!argument.isEmpty()) {
            settings.set("argLine", argument + " " + (argLine() == null ? "" : argLine()));
        }
    }

    /** Adds arguments, one a line, after the project's own. */
    void addJvmArguments(String lines) {
        if (lines == null || lines.isEmpty()) {
            return;
        }
        StringBuilder line = new StringBuilder(argLine() == null ? "" : argLine());
        for (String argument : lines.split("\n")) {
            line.append(" \"").append(argument.replace("\"", "\"'\"'\"")).append('"');
            // Where Surefire does not fork, it ignores argLine.
            if ("0".equals(settings.value("forkCount")) && argument.startsWith("-D") && argument.contains("=")) {
                String[] property = argument.substring(2).split("=", 2);
                ((Properties) call(session, "getUserProperties")).setProperty(property[0], property[1]);
            }
        }
        settings.set("argLine", line.toString());
    }

    /** Runs just this execution's share of a file whose lines are a folder, a task and a pattern for -Dtest. */
    void select(Path selection) throws IOException {
        String prefix = folder + "\t" + task() + "\t";
        List<String> patterns = new ArrayList<>();
        for (String line : Files.readAllLines(selection)) {
            if (line.startsWith(prefix)) {
                patterns.add(line.substring(prefix.length()));
            }
        }
        if (patterns.isEmpty()) {
            skip();
        } else {
            settings.set("test", String.join(",", patterns));
            settings.set("failIfNoSpecifiedTests", "false");
            settings.set("failIfNoTests", "false");
        }
    }

    private String task() {
        return call(execution, "getGoal") + "@" + call(execution, "getExecutionId");
    }

    /** With the properties that Surefire fills in late. */
    private String argLine() {
        String line = settings.value("argLine");
        Properties properties = (Properties) call(project, "getProperties");
        for (String name : properties.stringPropertyNames()) {
            line = line == null ? null : line.replace("@{" + name + "}", properties.getProperty(name));
        }
        return line;
    }

    private Map<String, String> systemProperties() throws IOException {
        Map<String, String> all = new LinkedHashMap<>();
        all.put("basedir", folder.getPath());
        all.putAll(settings.map("systemProperties"));
        Properties more = new Properties();
        File file = file(settings.value("systemPropertiesFile"));
        if (file != null && file.isFile()) {
            try (InputStream in = Files.newInputStream(file.toPath())) {
                more.load(in);
            }
        }
        more.forEach((name, value) -> all.put(name.toString(), value.toString()));
        all.putAll(settings.map("systemPropertyVariables"));
        ((Properties) call(session, "getUserProperties")).forEach((name, value) -> all.put(name.toString(), value.toString()));
        Properties platform = new Properties();
        platform.load(new StringReader(settings.map("properties").getOrDefault("configurationParameters", "")));
        platform.forEach((name, value) -> all.put(name.toString(), value.toString().trim()));
        return all;
    }

    private List<String> lines(String parameter) throws IOException {
        File file = file(settings.value(parameter));
        List<String> lines = file != null && file.isFile() ? Files.readAllLines(file.toPath()) : new ArrayList<>();
        lines.removeIf(line -> line.trim().isEmpty() || line.startsWith("#"));
        return lines;
    }

    private File file(String path) {
        return path == null ? null : folder.toPath().resolve(path).toFile();
    }
}
