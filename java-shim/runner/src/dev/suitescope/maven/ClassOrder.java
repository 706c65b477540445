package dev.suitescope.maven;

import static dev.suitescope.runner.Reflect.call;

import dev.suitescope.runner.Reflect;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;

/**
 * Has Surefire run classes in a given order. It takes no list, but under {@code failedfirst} it sorts them by a file of
 * statistics, which this makes up. That must lie in the module's folder, so it is removed when the execution ends.
 */
final class ClassOrder {
    private static final String PREFIX = ".surefire-";
    /** Recent releases let us name the file. Others name it by a checksum of their settings. */
    private static final String NAME_PARAMETER = "runOrderStatisticsFileChecksum";

    private final Object session;
    private final Object execution;
    private final Settings settings;
    private final File folder;
    /** The build's own files of statistics. Null unless an order was imposed. */
    private Set<File> theirs;

    ClassOrder(Object session, Object execution, File folder) {
        this.session = session;
        this.execution = execution;
        this.settings = new Settings(session, execution);
        this.folder = folder;
    }

    /** Must come after all other changes to the settings. An order that the build sets itself stays. */
    void impose(List<String> classes) {
        if (classes.isEmpty() || !"filesystem".equals(settings.value("runOrder"))) {
            return;
        }
        theirs = statistics();
        settings.set("runOrder", "failedfirst");
        try {
            File file = new File(folder, PREFIX + checksum());
            file.deleteOnExit();
            Files.write(file.toPath(), lines(classes));
        } catch (Exception | LinkageError unknownRelease) {
            // The order only brings a failure sooner.
            settings.set("runOrder", "filesystem");
        }
    }

    /** Also removes a file that Surefire wrote under another name than we expected. */
    void cleanUp() throws IOException {
        if (theirs == null) {
            return;
        }
        for (File file : statistics()) {
            if (!theirs.contains(file)) {
                Files.deleteIfExists(file.toPath());
            }
        }
    }

    private Set<File> statistics() {
        File[] files = folder.listFiles((parent, name) -> name.startsWith(PREFIX));
        return new HashSet<>(Arrays.asList(files == null ? new File[0] : files));
    }

    /** A line has how many builds a test has passed, its time and its name. Those with the fewest go first. */
    private List<String> lines(List<String> classes) {
        boolean isVersion2 = ((String) call(execution, "getVersion")).startsWith("2.");
        List<String> lines = new ArrayList<>();
        for (String name : classes) {
            lines.add(lines.size() + ",0," + (isVersion2 ? "any(" + name + ")" : name + ",any"));
        }
        return lines;
    }

    private String checksum() throws ReflectiveOperationException {
        if (settings.isKnown(NAME_PARAMETER)) {
            settings.set(NAME_PARAMETER, "suitescope");
            return "suitescope";
        }
        // Only the plugin can work it out, so a second instance is configured like the one that is about to run.
        Object container = call(session, "getContainer");
        Object descriptor = call(call(execution, "getMojoDescriptor"), "getPluginDescriptor");
        Object builds = call(container, "lookup", "org.apache.maven.plugin.BuildPluginManager");
        ClassLoader realm = (ClassLoader) call(builds, "getPluginRealm", session, descriptor);
        Object plugins = call(container, "lookup", "org.apache.maven.plugin.MavenPluginManager");
        Object twin = call(plugins, "getConfiguredMojo", Reflect.type("org.apache.maven.plugin.Mojo"), session, execution);
        try {
            Class<?> mojo = realm.loadClass("org.apache.maven.plugin.surefire.AbstractSurefireMojo");
            // The plugin does this before it takes the checksum.
            Class<?> properties = realm.loadClass("org.apache.maven.plugin.surefire.SurefireProperties");
            call(twin, "setProperties", properties.getConstructor(Properties.class).newInstance(callPrivate(mojo, twin, "getProperties")));
            return (String) callPrivate(mojo, twin, "getConfigChecksum");
        } finally {
            call(plugins, "releaseMojo", twin, execution);
        }
    }

    private static Object callPrivate(Class<?> owner, Object target, String name) throws ReflectiveOperationException {
        Method method = owner.getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(target);
    }
}
