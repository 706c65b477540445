//! What is a change to a method, and what is none. Each specimen holds the methods to compare in its class `T`.

use suitescope_classfile::text;
use suitescope_specimens::{Compiled, java};

use super::*;
use crate::testing::Loaded;

#[track_caller]
fn method<'n, 'a>(classes: &'n Normaliser<'a>, name: &str) -> Place<'n, 'a> {
    let class = classes.class(b"T").unwrap();
    (class, class.methods.iter().find(|method| text(method.name) == name).unwrap())
}

/// Holds `same` equal to `original`, and each `other*` unequal, both as instructions and as trees.
#[track_caller]
fn check(compiled: Compiled) {
    let loaded = Loaded::of(&compiled);
    let classes = loaded.normaliser();
    let original = method(&classes, "original");
    let names = original.0.methods.iter().map(|method| text(method.name));
    let compared: Vec<_> = names.filter(|name| name == "same" || name.starts_with("other")).collect();
    assert!(compared.len() > 1);
    for name in compared {
        let (place, is_same) = (method(&classes, &name), name == "same");
        let flat = [original, place].map(|place| classes.instructions(place, Detail::Exact));
        assert_eq!(flat[0] == flat[1], is_same, "the instructions of {name}");
        assert_eq!(classes.body(original) == classes.body(place), is_same, "the tree of {name}");
    }
}

/// `expected` holds each statement of `t`, a node being its label and then its children in brackets.
#[track_caller]
fn check_tree(compiled: Compiled, expected: &[&str]) {
    fn show(node: &Node) -> String {
        let children = Vec::from_iter(node.children.iter().map(show)).join(" ");
        match node.kind {
            Kind::Type if node.label.is_empty() => "this".into(),
            Kind::Local => format!("v{}", node.label),
            Kind::Store => format!("v{}={children}", node.label),
            Kind::Block => format!("{}{{{children}}}", node.label),
            _ if children.is_empty() => node.label.clone(),
            _ => format!("{}({children})", node.label),
        }
    }
    let loaded = Loaded::of(&compiled);
    let classes = loaded.normaliser();
    assert_eq!(Vec::from_iter(classes.body(method(&classes, "t")).children.iter().map(show)), expected);
}

#[test]
fn layout_and_the_names_and_slots_of_locals_are_no_change() {
    check(java(
        r#"
        class T {
            int original(int a) { int b = a + 1; return b; }
            int same(int x) {
                int unused;
                int y = x + 1; // one more
                return y;
            }
            int otherValue(int a) { int b = a + 2; return b; }
            int otherLocal(int a) { int b = a + 1; return a; }
        }
    "#,
    ));
}

#[test]
fn the_reach_of_a_condition_or_a_handler_is_a_change() {
    check(java(
        r#"
        class T {
            void original(boolean b) { try { if (b) notify(); notifyAll(); } catch (Error e) {} }
            void same(boolean b) { try { if (b) { notify(); } notifyAll(); } catch (Error error) {} }
            void otherReach(boolean b) { try { if (b) { notify(); notifyAll(); } } catch (Error e) {} }
            void otherCatch(boolean b) { try { if (b) notify(); notifyAll(); } catch (Exception e) {} }
        }
    "#,
    ));
}

#[test]
fn a_lambda_counts_by_its_body_and_not_its_number() {
    check(java(
        r#"
        class T {
            Runnable original() { return () -> notify(); }
            Runnable other() { return () -> notifyAll(); }
            Runnable same() { return () -> notify(); }
        }
    "#,
    ));
}

#[test]
fn an_anonymous_class_counts_by_its_methods_in_any_order() {
    check(java(
        r#"
        class T {
            Object original() { return new Object() { int a() { return 1; } int b() { return 2; } }; }
            Object otherBody() { return new Object() { int a() { return 1; } int b() { return 3; } }; }
            Object otherName() { return new Object() { int a() { return 1; } int c() { return 2; } }; }
            Object same() { return new Object() { int b() { return 2; } int a() { return 1; } }; }
        }
    "#,
    ));
}

#[test]
fn an_accessor_counts_by_what_it_reaches() {
    check(java(
        r#"
        //- release 8
        class T {
            static class Box { private int a, b; }
            int original(Box box) { return box.a; }
            int same(Box it) { return it.a; }
            int other(Box box) { return box.b; }
        }
    "#,
    ));
}

#[test]
fn a_switch_over_an_enum_goes_by_the_constants_names() {
    let loaded = Loaded::of(&java(
        r#"
        enum E { A, B }
        class T { int t(E e) { switch (e) { case B: return 1; default: return 0; } } }
        class U {
            int first(E e) { switch (e) { case A: return 1; default: return 0; } }
            int second(E e) { switch (e) { case B: return 1; default: return 0; } }
        }
    "#,
    ));
    let classes = loaded.normaliser();
    let other = classes.class(b"U").unwrap();
    let head = |place| classes.body(place).children[0].label.clone();
    assert_ne!(head(method(&classes, "t")), head((other, &other.methods[1])));
    assert_eq!(head(method(&classes, "t")), head((other, &other.methods[2])));
}

#[test]
fn each_detail_overlooks_its_own_kind_of_change() {
    let loaded = Loaded::of(&java(
        r#"
        class T {
            Runnable original() { org.junit.Assert.assertTrue(true); return () -> notify(); }
            Runnable lambda() { org.junit.Assert.assertTrue(true); return () -> notifyAll(); }
            Runnable junit() { org.junit.jupiter.api.Assertions.assertTrue(true); return () -> notify(); }
        }
    "#,
    ));
    let classes = loaded.normaliser();
    let is_same = |name, detail| {
        classes.instructions(method(&classes, name), detail)
            == classes.instructions(method(&classes, "original"), detail)
    };
    let details = [Detail::Exact, Detail::Shallow, Detail::Loose];
    assert_eq!(details.map(|detail| is_same("lambda", detail)), [false, true, false]);
    assert_eq!(details.map(|detail| is_same("junit", detail)), [false, false, true]);
}

#[test]
fn a_statement_that_ran_is_the_same_whatever_did_not_run() {
    let loaded = Loaded::of(&java(
        r#"
        class T {
            void original(boolean b) { if (b) return; notify(); }
            void longer(boolean b) { if (b) return; notify(); notifyAll(); }
        }
    "#,
    ));
    let classes = loaded.normaliser();
    let ran = |name, end| classes.statements_run(method(&classes, name), &[0..2, 2..end]);
    assert_eq!(ran("original", 3).len(), 2);
    assert_eq!(ran("original", 3), ran("longer", 3));
    assert_ne!(ran("original", 6), ran("longer", 8));
}

#[test]
fn only_annotations_that_reflection_sees_have_a_fingerprint() {
    let loaded = Loaded::of(&java(
        r#"
        @interface Unseen {}
        class T {
            @org.junit.Test(timeout = 1) void original() {}
            @Unseen @org.junit.Test(timeout = 1) void same() {}
            @org.junit.Test(timeout = 2) void other() {}
            @Unseen void bare() {}
        }
    "#,
    ));
    let classes = loaded.normaliser();
    let places = ["original", "same", "other", "bare"].map(|name| method(&classes, name));
    let [original, same, other, bare] = places.map(|(class, it)| annotations_fingerprint(&it.attributes, &class.pool));
    assert_eq!((original == same, original == other, bare), (true, false, None));
}

#[test]
fn only_digits_after_a_dollar_are_the_compilers() {
    assert_eq!(without_numbering(b"a/B2$12$1Local3"), "a/B2$$Local3");
    assert_eq!([simple_name(b"a/B$1Line"), simple_name(b"a/B$1")], ["Line", ""]);
}

#[test]
fn a_tree_shows_constructors_and_arrays_as_written() {
    let compiled = java(r#"class T { void t() { Object a = new StringBuilder(5); int[] b = {7, 8}; a.hashCode(); } }"#);
    check_tree(compiled, &["v1=new(StringBuilder 5)", "v2=[](2 7 8)", "hashCode(v1)"]);
}

#[test]
fn a_tree_hides_boxing() {
    check_tree(java(r#"class T { int t(int a) { Integer b = a; return b; } }"#), &["v2=v1", "return(v2)"]);
}

#[test]
fn every_javac_concatenates_alike() {
    let old = java(
        r#"
        //- release 8
        class T { String t(Object a) { return "x" + a + "y"; } }
    "#,
    );
    for compiled in [old, java(r#"class T { String t(Object a) { return "x" + a + "y"; } }"#)] {
        check_tree(compiled, &["return(concat(\"x v1 \"y))"]);
    }
}

#[test]
fn a_conditional_expression_is_one_value() {
    let compiled = java(r#"class T { int t(boolean b) { return b ? 1 : 2; } }"#);
    check_tree(compiled, &["return(?(jump 153(v1) 1 2))"]);
}

#[test]
fn a_method_reference_is_the_lambda_that_it_stands_for() {
    let compiled = java(r#"class T { void t(Thread a) { Runnable b = a::start; Runnable c = () -> a.start(); } }"#);
    check_tree(compiled, &["v2={start(v1)}", "v3={start(v1)}"]);
}
