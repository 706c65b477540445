import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import javax.tools.ToolProvider;

/** Keeps javac warm. Each line of input is its arguments, with tabs between; each line of output is its exit code. */
public final class Compiler {
    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            ByteArrayOutputStream messages = new ByteArrayOutputStream();
            System.out.println(ToolProvider.getSystemJavaCompiler().run(null, messages, messages, line.split("\t")));
        }
    }
}
