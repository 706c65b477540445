package dev.suitescope.maven;

import static dev.suitescope.runner.Reflect.call;

import dev.suitescope.runner.Reflect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The parameters of one execution of a plugin, as the plugin is about to see them. */
final class Settings {
    private final Object execution;
    private final Object root;
    private final Object evaluator;

    Settings(Object session, Object execution) {
        this.execution = execution;
        root = call(execution, "getConfiguration");
        evaluator = Reflect.create(Reflect.type("org.apache.maven.plugin.PluginParameterExpressionEvaluator"), session, execution);
    }

    /** Null if it is not set. */
    String value(String name) {
        Object node = call(root, "getChild", name);
        return node == null ? null : valueOf(node);
    }

    /** Whether it has a value or any element. */
    boolean isSet(String name) {
        String value = value(name);
        return children(call(root, "getChild", name)).length > 0 || value != null && !value.isEmpty();
    }

    boolean isOn(String name) {
        return Boolean.parseBoolean(value(name));
    }

    /** Its elements, or else its text split at commas. */
    List<String> list(String name) {
        List<String> values = new ArrayList<>();
        for (Object child : children(call(root, "getChild", name))) {
            values.add(valueOf(child));
        }
        if (values.isEmpty() && value(name) != null) {
            for (String part : value(name).split(",")) {
                values.add(part.trim());
            }
        }
        values.removeIf(value -> value == null || value.isEmpty());
        return values;
    }

    /** A map, or a list of properties with a name and a value each. */
    Map<String, String> map(String name) {
        Map<String, String> entries = new LinkedHashMap<>();
        for (Object child : children(call(root, "getChild", name))) {
            Object key = call(child, "getChild", "name");
            Object holder = key == null ? child : call(child, "getChild", "value");
            String value = holder == null ? null : valueOf(holder);
            entries.put(key == null ? (String) call(child, "getName") : valueOf(key), value == null ? "" : value);
        }
        return entries;
    }

    /** Whether this release of the plugin has the parameter. */
    boolean isKnown(String name) {
        return ((Map<?, ?>) call(call(execution, "getMojoDescriptor"), "getParameterMap")).containsKey(name);
    }

    /** Overrides what the POM says. */
    void set(String name, String value) {
        call(emptied(name), "setValue", value);
        call(execution, "setConfiguration", root);
    }

    /** Likewise for a list, each of whose elements is called {@code element}. */
    void setList(String name, String element, List<String> values) {
        Object node = emptied(name);
        for (String value : values) {
            Object child = Reflect.create(root.getClass(), element);
            call(child, "setValue", value);
            call(node, "addChild", child);
        }
        call(execution, "setConfiguration", root);
    }

    /** The parameter's node, with no value and no elements. */
    private Object emptied(String name) {
        Object node = call(root, "getChild", name);
        if (node == null) {
            node = Reflect.create(root.getClass(), name);
            call(root, "addChild", node);
        }
        call(node, "setValue", (Object) null);
        while (children(node).length > 0) {
            call(node, "removeChild", 0);
        }
        return node;
    }

    private static Object[] children(Object node) {
        return node == null ? new Object[0] : (Object[]) call(node, "getChildren");
    }

    private String valueOf(Object node) {
        Object value = evaluate(call(node, "getValue"));
        value = value == null ? evaluate(call(node, "getAttribute", "default-value")) : value;
        return value == null ? null : value.toString();
    }

    private Object evaluate(Object expression) {
        return expression == null ? null : call(evaluator, "evaluate", expression);
    }
}
