//! Edits to methods.

use expect_test::expect;
use suitescope_specimens::java;

use super::kit::{Case, check};

#[test]
fn a_changed_method_selects_the_tests_that_ran_it() {
    let old = java(
        r#"
        class A { int one() { return 1; } int two() { return 2; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { int one() { return 3; } int two() { return 2; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A#one; ATest#b: A#two", expect!["ATest#a: it ran A#one(), which changed"]);
}

#[test]
fn comments_and_local_names_are_no_change() {
    let old = java(
        r#"
        class A { int one() { int x = 1; return x; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { int one() { /* why */
        int y = 1; return y; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A#one; ATest#b", expect![""]);
}

#[test]
fn a_lambda_counts_on_its_own() {
    let old = java(
        r#"
        class A { Runnable make() { return () -> System.out.print(1); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { Runnable make() { return () -> System.out.print(2); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#make A#lambda$make$0; ATest#b: A#make",
        expect!["ATest#a: it ran A#lambda$make$0(), which changed"],
    );
}

#[test]
fn an_edited_test_selects_itself_alone() {
    let old = java(
        r#"
        class A {}
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A {}
        class ATest { @org.junit.Test public void a() { new A(); } @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a; ATest#b", expect!["ATest#a: it changed"]);
}

#[test]
fn a_renamed_test_is_new_and_its_old_name_is_left_out() {
    let old = java(
        r#"
        class A {}
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A {}
        class ATest { @org.junit.Test public void c() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a; ATest#b", expect!["ATest#c: it is new"]);
}

#[test]
fn an_added_override_selects_the_callers_of_what_it_overrides() {
    let old = java(
        r#"
        class A { int one() { return 1; } }
        class B extends A {}
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { int one() { return 1; } }
        class B extends A { int one() { return 2; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A#one; ATest#b", expect!["ATest#a: it ran A#one(), which is now overridden by B#one()"]);
}

#[test]
fn a_class_fixture_selects_its_class() {
    let old = java(
        r#"
        class A { int one() { return 1; } }
        class BTest { @org.junit.Test public void c() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { int one() { return 2; } }
        class BTest { @org.junit.Test public void c() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "fixture BTest: A#one; BTest#c; ATest#a; ATest#b",
        expect!["BTest#c: its class's fixture ran A#one(), which changed"],
    );
}

#[test]
fn a_spring_context_selects_its_users() {
    let old = java(
        r#"
        class A { int one() { return 1; } }
        class BTest { @org.junit.Test public void c() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { int one() { return 2; } }
        class BTest { @org.junit.Test public void c() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "context BTest: A#one; BTest#c; ATest#a; ATest#b",
        expect!["BTest#c: the start-up of its Spring context ran A#one(), which changed"],
    );
}

#[test]
fn work_of_no_test_selects_all() {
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
        "unowned: A#one; ATest#a; ATest#b",
        expect![[r#"
        ATest#a: work that belongs to no test ran A#one(), which changed
        ATest#b: work that belongs to no test ran A#one(), which changed"#]],
    );
}

#[test]
fn an_accessor_counts_with_its_users() {
    let old = java(
        r#"
        //- release 8
        class A { private int x, y; class B { int get() { return x; } } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        //- release 8
        class A { private int x, y; class B { int get() { return y; } } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A$B#get; ATest#b: A#<init>", expect!["ATest#a: it ran A$B#get(), which changed"]);
}

#[test]
fn tests_that_did_not_pass_or_never_ran_are_always_selected() {
    Case::unedited("ATest#a fails; ATest#b skips").check(expect![[r#"
        ATest#a: it failed
        ATest#b: it was skipped
        BTest#c: it has never run"#]]);
}
