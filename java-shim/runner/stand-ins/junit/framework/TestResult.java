package junit.framework;

/** A stand-in to compile against. It is not shipped. */
public class TestResult {
    protected void run(TestCase test) {}

    public void startTest(Test test) {}

    public void endTest(Test test) {}
}
