//! Tests that depend on each other, or that no class file lists; and what is then run.

use expect_test::expect;
use suitescope_profile::{Selected, TestRef};
use suitescope_specimens::java;

use super::kit::{Case, check};
use crate::Unguided;

#[test]
fn a_class_that_lists_no_tests_runs_whole_once_it_changes() {
    let old = java(
        r#"
        class CalcSpec { void feature0() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class CalcSpec { void feature0() {} void feature1() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "CalcSpec#adds: CalcSpec#feature0; ATest#a; ATest#b",
        expect!["CalcSpec#adds: its class changed, and shows its tests only when it runs"],
    );
}

#[test]
fn a_declared_order_keeps_a_class_together() {
    let old = java(
        r#"
        class A { int one() { return 1; } }
        @interface FixMethodOrder {}
        @FixMethodOrder class BTest { @org.junit.Test public void c() {} @org.junit.Test public void d() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { int one() { return 2; } }
        @interface FixMethodOrder {}
        @FixMethodOrder class BTest { @org.junit.Test public void c() {} @org.junit.Test public void d() {} }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "BTest#c; BTest#d: A#one; ATest#a; ATest#b",
        expect![[r#"
        BTest#c: it shares a declared order or an instance with a selected test
        BTest#d: it ran A#one(), which changed"#]],
    );
}

#[test]
fn classes_that_failed_run_first() {
    let mut case = Case::unedited("ATest#a; ATest#b skips; BTest#c fails");
    let tests = case.select().to_run(&case.profile, 0);
    assert_eq!(tests, Some(vec![Selected::method("BTest", "c"), Selected::method("ATest", "b")]));
}

#[test]
fn a_fixture_may_bring_new_tests_so_its_class_runs_whole() {
    let mut case =
        Case::unedited("fixture BTest: opens:rows.csv; ATest#a; ATest#b; BTest#c").file("main/rows.csv", "1", "2");
    assert_eq!(case.select().to_run(&case.profile, 0), Some(vec![Selected::whole("BTest")]));
}

#[test]
fn a_module_that_is_swept_runs_as_its_build_would() {
    let mut case =
        Case::unedited("unowned: lists:features; ATest#a; ATest#b; BTest#c").file("main/features/new", "", "1");
    assert_eq!(case.select().to_run(&case.profile, 0), None);
}

#[test]
fn a_test_whose_code_was_only_reformatted_is_not_listed_but_runs() {
    let old = java(
        r#"
        class A { int one(int x) { x++; return x; } }
        class ATest { @org.junit.Test public void a() {} }
    "#,
    );
    let new = java(
        r#"
        class A { int one(int x) { x++;
            return x; } }
        class ATest { @org.junit.Test public void a() {} }
    "#,
    );
    let mut case = Case::new(&old, &new, "ATest#a: A#one");
    let selection = case.select();
    assert_eq!(
        (selection.tests.len(), selection.to_run(&case.profile, 0)),
        (0, Some(vec![Selected::method("ATest", "a")]))
    );
}

#[test]
fn another_projects_profile_is_no_guide() {
    let old = java(r#"class ATest { @org.junit.Test public void a() {} }"#);
    let new = java(r#"class OtherTest { @org.junit.Test public void a() {} }"#);
    assert_eq!(Case::new(&old, &new, "ATest#a").select().unguided, Some(Unguided::Foreign));
}

#[test]
fn a_selected_test_that_did_not_run_is_missed_though_its_class_did() {
    let mut case = Case::unedited("ATest#a fails; ATest#b fails; BTest#c");
    let selection = case.select();
    let missing = |ran: &str| selection.classes_missing_from(&Case::unedited(ran).profile, &case.profile, 0);
    assert!(missing("ATest#a; ATest#b").is_empty());
    assert_eq!(Vec::from_iter(missing("ATest#a")), ["ATest"]);
}

#[test]
fn a_test_that_a_failing_one_needs_is_selected_and_still_runs_before_it() {
    let mut case = Case::unedited("ATest#a fails; ATest#b; BTest#c");
    let (mut selection, needed) = (case.select(), TestRef::new("BTest#c"));
    assert!(!selection.has(&case.profile, needed));
    selection.add_needed(&case.profile, needed, TestRef::new("ATest#a"));
    assert_eq!(selection.tests[1].reason.to_string(), "ATest#a is known to fail unless it runs first");
    let expected = vec![Selected::method("BTest", "c"), Selected::method("ATest", "a")];
    assert_eq!(selection.to_run(&case.profile, 0), Some(expected));
}
