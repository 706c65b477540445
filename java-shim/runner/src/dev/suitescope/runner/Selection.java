package dev.suitescope.runner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Decides which of the tests that a class holds or gathers are run. */
final class Selection {
    final List<String> includedTags = new ArrayList<>();
    final List<String> excludedTags = new ArrayList<>();
    private final List<Pattern> includedMethods = new ArrayList<>();
    private final List<Pattern> excludedMethods = new ArrayList<>();
    /** Classes that run by themselves, or must not run, and so are left out of a suite that gathers them. */
    private final Set<String> elsewhere = new HashSet<>();
    /** Classes that run with all that they hold or gather. */
    private final Set<String> whole = new HashSet<>();
    /** Other classes, and {@code class#method}s, that are wanted. */
    private final Set<String> only = new HashSet<>();
    /** Classes and tests that have their verdict from a JVM that has since died. */
    private final Set<String> settled = new HashSet<>();

    /** Takes one line of settings. */
    void set(String name, List<String> values) {
        switch (name) {
            case "elsewhere":
                elsewhere.addAll(values);
                break;
            case "whole":
                whole.addAll(values);
                break;
            case "only":
                only.addAll(values);
                break;
            case "settled":
                settled.clear();
                settled.addAll(values);
                break;
            case "tag-include":
                includedTags.addAll(values);
                break;
            case "tag-exclude":
                excludedTags.addAll(values);
                break;
            case "method-include":
                values.forEach(glob -> includedMethods.add(pattern(glob)));
                break;
            case "method-exclude":
                values.forEach(glob -> excludedMethods.add(pattern(glob)));
                break;
            default:
                throw new IllegalArgumentException(name);
        }
    }

    /** Whether to run a test that was found in the class {@code host}. */
    boolean wants(String host, TestName test) {
        if (isSettled(test) || !test.type.equals(host) && elsewhere.contains(test.type)) {
            return false;
        }
        if (test.method.isEmpty()) {
            return whole.contains(host) || test.type.equals(host) || only.contains(test.type);
        }
        return passesMethodFilters(test)
                && (whole.contains(host) || only.contains(test.type) || only.contains(test.type + "#" + test.method));
    }

    boolean isSettled(TestName test) {
        return !settled.isEmpty() && (settled.contains(test.key()) || isSettled(test.type));
    }

    boolean isSettled(String type) {
        int nested = type.lastIndexOf('$');
        return settled.contains(type) || nested > 0 && isSettled(type.substring(0, nested));
    }

    boolean filtersTags() {
        return !includedTags.isEmpty() || !excludedTags.isEmpty();
    }

    boolean wantsTags(Collection<String> tags) {
        return (includedTags.isEmpty() || !Collections.disjoint(includedTags, tags)) && Collections.disjoint(excludedTags, tags);
    }

    private boolean passesMethodFilters(TestName test) {
        return (includedMethods.isEmpty() || matches(includedMethods, test)) && !matches(excludedMethods, test);
    }

    private static boolean matches(List<Pattern> patterns, TestName test) {
        return !patterns.isEmpty() && patterns.stream().anyMatch(p -> p.matcher(test.type + "." + test.method).matches());
    }

    private static Pattern pattern(String glob) {
        return Pattern.compile(Arrays.stream(glob.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*")));
    }
}
