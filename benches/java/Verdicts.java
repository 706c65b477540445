import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Verdicts FILE CLASS... runs JUnit 3 and 4 tests. With -Djacoco.each=true it dumps JaCoCo's data after each. */
public final class Verdicts extends RunListener {
    private final PrintWriter out;
    private Object jacoco;
    private Method dump;
    private String verdict;

    private Verdicts(PrintWriter out) throws ReflectiveOperationException {
        this.out = out;
        if (Boolean.getBoolean("jacoco.each")) {
            jacoco = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
            dump = Class.forName("org.jacoco.agent.rt.IAgent").getMethod("dump", boolean.class);
        }
    }

    @Override
    public void testStarted(Description test) {
        verdict = "pass ";
    }

    @Override
    public void testFailure(Failure failure) {
        verdict = "fail ";
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        verdict = "skip ";
    }

    @Override
    public void testFinished(Description test) throws ReflectiveOperationException {
        out.println(verdict.concat(test.getDisplayName()));
        if (dump != null) {
            dump.invoke(jacoco, true);
        }
    }

    public static void main(String[] args) throws Exception {
        try (PrintWriter out = new PrintWriter(args[0], "UTF-8")) {
            JUnitCore junit = new JUnitCore();
            junit.addListener(new Verdicts(out));
            for (String name : Arrays.copyOfRange(args, 1, args.length)) {
                junit.run(Class.forName(name, false, Verdicts.class.getClassLoader()));
            }
        }
        System.exit(0);
    }
}
