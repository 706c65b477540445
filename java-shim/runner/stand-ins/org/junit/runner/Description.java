package org.junit.runner;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Collection;

/** A stand-in to compile against. It is not shipped. */
public abstract class Description {
    public abstract String getDisplayName();

    public abstract ArrayList<Description> getChildren();

    public abstract Collection<Annotation> getAnnotations();
}
