package org.junit.runner.notification;

import org.junit.runner.Description;

/** A stand-in to compile against. It is not shipped. */
public abstract class Failure {
    public abstract Description getDescription();

    public abstract Throwable getException();
}
