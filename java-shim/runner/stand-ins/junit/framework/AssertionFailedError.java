package junit.framework;

/** A stand-in to compile against. It is not shipped. */
public class AssertionFailedError extends Error {
    private static final long serialVersionUID = 1;
}
