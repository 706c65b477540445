package org.apache.maven.eventspy;

import java.util.Map;

/** A stand-in to compile against. It is not shipped. */
public interface EventSpy {
    /** What Maven knows at start-up. */
    interface Context {
        Map<String, Object> getData();
    }

    void init(Context context) throws Exception;

    void onEvent(Object event) throws Exception;

    void close() throws Exception;
}
