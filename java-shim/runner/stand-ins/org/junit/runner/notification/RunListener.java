package org.junit.runner.notification;

import org.junit.runner.Description;

/** A stand-in to compile against. It is not shipped. */
public class RunListener {
    public void testSuiteStarted(Description description) {}

    public void testSuiteFinished(Description description) {}

    public void testStarted(Description description) {}

    public void testFailure(Failure failure) {}

    public void testAssumptionFailure(Failure failure) {}

    public void testIgnored(Description description) {}

    public void testFinished(Description description) {}
}
