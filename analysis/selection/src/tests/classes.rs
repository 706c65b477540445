//! Edits to what a class declares.

use expect_test::expect;
use suitescope_specimens::java;

use super::kit::check;

#[test]
fn a_new_field_selects_the_tests_that_build_or_name_the_class() {
    let old = java(
        r#"
        class A { int x; }
        class B { static Object fields() { return A.class.getFields(); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { int x, y; }
        class B { static Object fields() { return A.class.getFields(); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#<init>; ATest#b: B#fields",
        expect![[r#"
        ATest#a: it built an instance of A, whose members changed
        ATest#b: it may reflect on A, whose members changed"#]],
    );
}

#[test]
fn a_serial_version_selects_the_tests_that_cast_to_a_holder() {
    let old = java(
        r#"
        class A { static final long serialVersionUID = 7; }
        class Holder { java.util.List<A> all; }
        class B { static Object load(Object read) { return (Holder) read; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static final long serialVersionUID = 8; }
        class Holder { java.util.List<A> all; }
        class B { static Object load(Object read) { return (Holder) read; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: B#load; ATest#b", expect!["ATest#a: it may reflect on A, whose members changed"]);
}

#[test]
fn a_new_getter_selects_the_tests_that_build_the_class() {
    let old = java(
        r#"
        class A { static void other() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static void other() {} public int getX() { return 1; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#<init>; ATest#b: A#other",
        expect!["ATest#a: it built an instance of A, whose members changed"],
    );
}

#[test]
fn a_new_private_method_spares_them_and_a_logger_too() {
    let old = java(
        r#"
        class A { static String name() { return A.class.getName(); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { private void more() {} static String name() { return A.class.getName(); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A#<init>; ATest#b: A#name", expect![""]);
}

#[test]
fn any_new_method_selects_code_that_reflects_on_what_it_is_given() {
    let old = java(
        r#"
        class A { static Object methods(Object any) { return any.getClass().getDeclaredMethods(); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static Object methods(Object any) { return any.getClass().getDeclaredMethods(); } void more() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#methods; ATest#b: A#<init>",
        expect!["ATest#a: it may reflect on A, whose members changed"],
    );
}

#[test]
fn a_new_class_selects_the_tests_that_name_it_in_a_string() {
    let old = java(
        r#"
        class A { static Object find() throws Exception { return Class.forName("Plugin"); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class Plugin {} class A { static Object find() throws Exception { return Class.forName("Plugin"); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A#find; ATest#b", expect!["ATest#a: it may reflect on Plugin, whose members changed"]);
}

#[test]
fn a_program_classs_supertypes_select_all() {
    let old = java(
        r#"
        class A {}
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A implements Cloneable {}
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a; ATest#b",
        expect![[r#"
        ATest#a: the supertypes or modifiers of A changed
        ATest#b: the supertypes or modifiers of A changed"#]],
    );
}

#[test]
fn a_new_annotated_class_selects_all() {
    let old = java(
        r#"
        class A {}
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A {} @Deprecated class B {}
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a; ATest#b",
        expect![[r#"
        ATest#a: the annotated class B was added
        ATest#b: the annotated class B was added"#]],
    );
}

#[test]
fn a_new_fixture_selects_its_class() {
    let old = java(
        r#"
        class BTest { @org.junit.Test public void c() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class BTest { @org.junit.Before public void up() {} @org.junit.Test public void c() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "BTest#c; ATest#a; ATest#b", expect!["BTest#c: BTest#up was added"]);
}

#[test]
fn a_type_annotation_is_no_change_when_the_constants_around_it_move() {
    let old = java(
        r#"
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
        @java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE) @interface Nullable {}
        class A { Object one() { return null; } @Nullable String two() { return null; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
        @java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE) @interface Nullable {}
        class A { Object one() { return "x"; } @Nullable String two() { return null; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A#<init> A#two; ATest#b: A#one", expect!["ATest#b: it ran A#one(), which changed"]);
}

#[test]
fn class_files_are_read_whole_or_only_for_their_outline() {
    let old = java(
        r#"
        class A { int one() { return 1; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { int one() { return 2; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: opens:A.class; ATest#b: scans:A.class lists:",
        expect!["ATest#a: it read A.class, which changed"],
    );
}

#[test]
fn a_type_annotation_whose_constants_only_moved_is_no_change() {
    let old = java(
        r#"
        import java.lang.annotation.*;
        @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Shape { String value(); }
        class A { @Shape("round") String name; int size() { return 1; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        import java.lang.annotation.*;
        @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Shape { String value(); }
        class A { @Shape("round") String name; int size() { return name.length(); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A#size; ATest#b: A#<init>", expect!["ATest#a: it ran A#size(), which changed"]);
}
