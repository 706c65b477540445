import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** An agent that writes its JVM's working folder, home, class path and options to the file that it is given. */
public final class Launched {
    public static void premain(String file) throws Exception {
        List<String> lines = new ArrayList<>();
        for (String property : new String[] {"user.dir", "java.home", "java.class.path"}) {
            lines.add(System.getProperty(property));
        }
        lines.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        Files.write(Paths.get(file), lines);
    }
}
