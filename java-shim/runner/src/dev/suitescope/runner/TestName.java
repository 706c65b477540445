package dev.suitescope.runner;

/** A test method, whichever of its cases is running. */
final class TestName {
    final String type;
    final String method;
    /** Only tells overloads apart; its form is the framework's. */
    final String parameters;

    TestName(String type, String method, String parameters) {
        this.type = oneLine(type);
        this.method = oneLine(method);
        this.parameters = oneLine(parameters);
    }

    /** From a JUnit 3 or 4 name, which may go on after the method's: {@code adds[0]}, {@code adds(1, 2)}. */
    static TestName labelled(String type, String label) {
        String name = String.valueOf(label);
        int end = 0;
        while (end < name.length() && name.charAt(end) != '[' && name.charAt(end) != '(') {
            end++;
        }
        return new TestName(type, end == 0 ? name : name.substring(0, end).trim(), "");
    }

    /** From JUnit 4's {@code method(class)}. A class by itself has an empty method. */
    static TestName described(String description) {
        int open = description.lastIndexOf('(');
        if (open < 0 || !description.endsWith(")")) {
            return new TestName(description, "", "");
        }
        return labelled(description.substring(open + 1, description.length() - 1), description.substring(0, open));
    }

    /** What suitescope calls it, which tells overloads apart. */
    String key() {
        return type + "#" + method + (parameters.isEmpty() ? "" : "(" + parameters + ")");
    }

    private static String oneLine(String text) {
        return String.valueOf(text).replace('\t', ' ').replace('\n', ' ').replace('\r', ' ');
    }
}
