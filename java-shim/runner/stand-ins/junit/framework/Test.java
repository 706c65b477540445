package junit.framework;

/** A stand-in to compile against. It is not shipped. */
public interface Test {
    void run(TestResult result);
}
