package junit.framework;

/** A stand-in to compile against. It is not shipped. */
public abstract class TestCase implements Test {
    public abstract String getName();
}
