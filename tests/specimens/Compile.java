import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles the stand-ins into the first argument's folder, and then the specimen in each further one. */
final class Compile {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    public static void main(String[] arguments) throws IOException {
        Path out = Path.of(arguments[0]);
        Path frameworks = out.resolve("frameworks");
        Files.writeString(out.resolve("jdk-home"), System.getProperty("java.home"));
        String errors = compile(Path.of("stand-ins"), frameworks, frameworks, "8");
        if (errors != null) {
            throw new IllegalStateException(errors);
        }
        for (int i = 1; i < arguments.length; i++) {
            Path home = Path.of(arguments[i]);
            String release = Files.readString(home.resolve("release"));
            errors = compile(home.resolve("sources"), home.resolve("classes"), frameworks, release);
            // A specimen that does not compile fails its own test, and not the build.
            Files.writeString(home.resolve(errors == null ? "done" : "errors"), errors == null ? "" : errors);
        }
    }

    /** Gives javac's messages if it failed. */
    private static String compile(Path sources, Path classes, Path classPath, String release) throws IOException {
        List<Source> files;
        try (Stream<Path> all = Files.walk(sources)) {
            files = all.filter(Files::isRegularFile).map(Source::new).toList();
        }
        List<String> options = List.of("--release", release, "-g", "-nowarn", "-Xlint:-options", "-proc:none",
                "-cp", classPath.toString(), "-d", Files.createDirectories(classes).toString());
        StringWriter messages = new StringWriter();
        return JAVAC.getTask(messages, null, null, options, null, files).call() ? null : messages.toString();
    }

    /** A file that may hold public classes of any name. */
    private static final class Source extends SimpleJavaFileObject {
        Source(Path file) {
            super(URI.create(file.toUri().toASCIIString()), JavaFileObject.Kind.SOURCE);
        }

        @Override
        public CharSequence getCharContent(boolean ignoresErrors) throws IOException {
            return Files.readString(Path.of(uri));
        }

        @Override
        public boolean isNameCompatible(String name, JavaFileObject.Kind kind) {
            return !name.endsWith("-info");
        }
    }
}
