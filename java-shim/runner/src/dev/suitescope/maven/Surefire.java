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

/** One execution of Surefire or Failsafe, from just before it begins. */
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
    private final ClassOrder order;
    private Results results;

    Surefire(Object session, Object project, Object execution) {
        this.session = session;
        this.project = project;
        this.execution = execution;
        settings = new Settings(session, execution);
        folder = (File) call(project, "getBasedir");
        order = new ClassOrder(session, execution, folder);
    }

    static boolean runsTests(Object execution) {
        String goal = call(execution, "getArtifactId") + ":" + call(execution, "getGoal");
        return goal.equals("maven-surefire-plugin:test") || goal.equals("maven-failsafe-plugin:integration-test");
    }

    /** Failsafe fails the build in a goal of its own. */
    static boolean judgesTests(Object execution) {
        return call(execution, "getArtifactId").equals("maven-failsafe-plugin") && call(execution, "getGoal").equals("verify");
    }

    /** As the build set it up, and so before any of our changes. */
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
        Projects.addLibraries(project, settings.list("classpathDependencyExcludes"), note);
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

    /** Asks suitescope in this folder what may be left out, and leaves that out. */
    void narrow(Path questions) throws IOException, InterruptedException {
        Answer answer = Answer.to(new Note("question", folder).add("task", task()), questions);
        if (answer.isEmpty()) {
            return;
        }
        if (answer.has("skip")) {
            skip();
        }
        if (answer.has("only")) {
            settings.set("test", answer.all("only").get(0));
        }
        if (answer.has("testng-suite")) {
            settings.setList("suiteXmlFiles", "suiteXmlFile", answer.all("testng-suite"));
        }
        if (answer.has("exclude")) {
            settings.setList("excludes", "exclude", joined(settings.list("excludes"), answer.all("exclude")));
        }
        if (answer.has("exclude-methods")) {
            excludeMethods(answer.all("exclude-methods"), questions);
        }
        // Tags may leave none of the rest.
        settings.set("failIfNoSpecifiedTests", "false");
        settings.set("failIfNoTests", "false");
        order.impose(answer.all("order"));
    }

    /**
     * Only a file may name methods. Once one does, Surefire holds each test's own class against both files, so that a nested
     * class must fit them too. Their patterns therefore move to the lists, which only pick the classes to start.
     */
    private void excludeMethods(List<String> methods, Path scratch) throws IOException {
        List<String> includes = lines("includesFile");
        List<String> excludes = lines("excludesFile");
        if (joined(includes, excludes).stream().anyMatch(pattern -> pattern.contains("#"))) {
            setFile("excludesFile", joined(excludes, methods), scratch);
            return;
        }
        if (!includes.isEmpty()) {
            settings.setList("includes", "include", joined(settings.list("includes"), includes));
            setFile("includesFile", new ArrayList<>(), scratch);
        }
        if (!excludes.isEmpty()) {
            settings.setList("excludes", "exclude", joined(settings.list("excludes"), excludes));
        }
        setFile("excludesFile", methods, scratch);
    }

    private void setFile(String parameter, List<String> lines, Path scratch) throws IOException {
        settings.set(parameter, Files.write(Files.createTempFile(scratch, parameter, ".txt"), lines).toString());
    }

    private static List<String> joined(List<String> theirs, List<String> ours) {
        List<String> all = new ArrayList<>(theirs);
        all.addAll(ours);
        return all;
    }

    /** Comes just before the execution begins. */
    void watchResults() throws IOException {
        boolean isDisabled = settings.isOn("disableXmlReport") || "true".equals(settings.map("statelessTestsetReporter").get("disable"));
        Note note = new Note("results", folder).add("task", task());
        results = new Results(note, isDisabled && !isSkipped() ? null : file(settings.value("reportsDirectory")));
    }

    /** Comes when it has ended, and gives its results. */
    Note finish() throws IOException {
        order.cleanUp();
        return results.read();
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

    /** Weakest first, as Surefire merges them. */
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

    /** The patterns in the file that a parameter names. */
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
