package dev.suitescope.runner;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A choice of categories or groups, as Surefire or the JUnit Platform spells it: {@code fast AND NOT db}, {@code a | !b}. */
final class TagExpression {
    private static final Pattern TOKEN = Pattern.compile("any\\(\\)|none\\(\\)|&&?|\\|\\|?|[,!()]|[^\\s&|,!()]+");

    private final Deque<String> tokens = new ArrayDeque<>();
    private final Predicate<String> hasTag;
    private final boolean hasAnyTag;

    private TagExpression(String text, Predicate<String> hasTag, boolean hasAnyTag) {
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            tokens.add(token.group());
        }
        this.hasTag = hasTag;
        this.hasAnyTag = hasAnyTag;
    }

    /** Whether it holds for a test, of which {@code hasTag} says whether it answers to a name. */
    static boolean holds(String text, Predicate<String> hasTag, boolean hasAnyTag) {
        return new TagExpression(text, hasTag, hasAnyTag).either();
    }

    /** Whether it is one name, with no operator. */
    static boolean isPlain(String text) {
        return new TagExpression(text, null, false).tokens.size() == 1;
    }

    private boolean either() {
        boolean holds = both();
        while (take("|", "||", ",", "OR")) {
            holds |= both();
        }
        return holds;
    }

    private boolean both() {
        boolean holds = one();
        while (take("&", "&&", "AND")) {
            holds &= one();
        }
        return holds;
    }

    private boolean one() {
        if (take("!", "NOT")) {
            return !one();
        } else if (take("(")) {
            boolean holds = either();
            take(")");
            return holds;
        } else if (take("any()")) {
            return hasAnyTag;
        } else if (take("none()")) {
            return !hasAnyTag;
        }
        return !tokens.isEmpty() && hasTag.test(tokens.poll());
    }

    private boolean take(String... spellings) {
        boolean isNext = Arrays.stream(spellings).anyMatch(spelling -> spelling.equalsIgnoreCase(tokens.peek()));
        if (isNext) {
            tokens.poll();
        }
        return isNext;
    }
}
