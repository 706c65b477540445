package junit.framework;

/** A stand-in to compile against. It is not shipped. */
public class TestResult {
    protected void run(TestCase test) {}

    public void startTest(Test test) {}

    public void addError(Test test, Throwable thrown) {}

    public void addFailure(Test test, AssertionFailedError thrown) {}

    public void endTest(Test test) {}
}
