package dev.suitescope.runner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Decides which of the tests that a class holds or gathers are run. */
final class Selection {
    final List<String> includedTags = new ArrayList<>();
    final List<String> excludedTags = new ArrayList<>();
    final List<String> includedEngines = new ArrayList<>();
    final List<String> excludedEngines = new ArrayList<>();
    final List<String> suiteFiles = new ArrayList<>();
    Order order = new Order(Collections.emptyList());
    /** Whether categories are named as Surefire names them. */
    private boolean hasSurefiresRules;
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

    /** Takes one instruction. The build's filters come once; the choice of tests comes anew for each batch. */
    void set(String name, List<String> values) {
        switch (name) {
            case "elsewhere":
                replace(elsewhere, values);
                break;
            case "whole":
                replace(whole, values);
                break;
            case "only":
                replace(only, values);
                break;
            case "order":
                order = new Order(values);
                break;
            case "settled":
                replace(settled, values);
                break;
            case "tag-include":
                includedTags.addAll(values);
                break;
            case "tag-exclude":
                excludedTags.addAll(values);
                break;
            case "tag-rules":
                hasSurefiresRules = values.contains("surefire");
                break;
            case "engine-include":
                includedEngines.addAll(values);
                break;
            case "engine-exclude":
                excludedEngines.addAll(values);
                break;
            case "suite-files":
                suiteFiles.addAll(values);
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

    private static void replace(Set<String> names, List<String> values) {
        names.clear();
        names.addAll(values);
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

    boolean wantsCategories(Categories categories) {
        return wantsTags(name -> categories.include(name, hasSurefiresRules), !categories.isEmpty());
    }

    /** TestNG takes a group's name for a regular expression. */
    boolean wantsGroups(String[] groups) {
        return wantsTags(name -> Arrays.stream(groups).anyMatch(group -> group.equals(name) || group.matches(name)), groups.length > 0);
    }

    /** Whether the tags are plain lists, which every framework can be given as they are. */
    boolean hasPlainTags() {
        return includedTags.stream().allMatch(TagExpression::isPlain) && excludedTags.stream().allMatch(TagExpression::isPlain);
    }

    private boolean wantsTags(Predicate<String> hasTag, boolean hasAnyTag) {
        Predicate<String> holds = expression -> TagExpression.holds(expression, hasTag, hasAnyTag);
        return (includedTags.isEmpty() || includedTags.stream().anyMatch(holds)) && excludedTags.stream().noneMatch(holds);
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
