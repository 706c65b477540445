package dev.suitescope.runner;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** An instruction to run one test with one mutant, or with none. {@code runner/src/trials/protocol.rs} writes it. */
final class Trial {
    /** {@code shared}, {@code mutant}, {@code fresh} or {@code system}. */
    final String world;
    /** A jar of its own, with fewer sites; else empty. */
    final String woven;
    final boolean isSurvey;
    final int site;
    final boolean isFirstOfSite;
    final long mostSteps;
    final long ownNanoseconds;
    final String type;
    /** Empty for a test with no method. */
    final String method;
    /** As the test's id lists them; for a test with no method, its unique id. */
    final String parameters;
    final String framework;
    /** The classes to start, which hold or gather the test. */
    final List<String> hosts;

    Trial(List<String> values) {
        Iterator<String> words = values.iterator();
        world = words.next();
        isSurvey = Boolean.parseBoolean(words.next());
        site = Integer.parseInt(words.next());
        isFirstOfSite = Boolean.parseBoolean(words.next());
        mostSteps = Long.parseLong(words.next());
        ownNanoseconds = Long.parseLong(words.next());
        type = words.next();
        method = words.next();
        parameters = words.next();
        framework = words.next();
        hosts = Arrays.asList(words.next().split(";"));
        woven = words.hasNext() ? words.next() : "";
    }

    boolean hasMutantOf(Trial other) {
        return site == other.site && isFirstOfSite == other.isFirstOfSite;
    }
}
