package org.junit.runner.manipulation;

import org.junit.runner.Description;

/** A stand-in to compile against. It is not shipped. */
public abstract class Filter {
    public abstract boolean shouldRun(Description description);

    public abstract String describe();

    public void apply(Object runner) {}
}
