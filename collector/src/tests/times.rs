//! Whose time it is.

use expect_test::{Expect, expect};
use suitescope_profile::Profile;

use super::kit::profile;
use crate::merge::{Mapping, merge, update};

/// In milliseconds.
fn times(profile: &Profile) -> String {
    let tests = profile.tests.iter().map(|test| format!("{} {}", test.id, test.own_ns() / 1_000_000));
    let overheads =
        profile.overheads.iter().map(|it| format!("{} {:?} {}", it.class, it.kind, it.duration_ns / 1_000_000));
    tests.chain(overheads).collect::<Vec<_>>().join("\n").replace('"', "")
}

#[track_caller]
fn check(script: &str, expected: Expect) {
    expected.assert_eq(&times(&profile(script)));
}

const WITH_A_CONTEXT: &str = "startup CartTest | context 7 | open 10 70 | within 2
    test CartTest#adds | open 80 90 | within 2
    fixture CartTest | open 0 100 | within 6
    startup PriceTest | context 7
    test PriceTest#rounds | open 110 115 | within 5
    fixture PriceTest | open 100 120 | within 6
    startup | open -500 900";

#[test]
fn a_class_has_its_tests_its_fixtures_and_the_context_that_it_loaded_and_the_engine_has_nothing() {
    check(
        WITH_A_CONTEXT,
        expect![[r#"
        CartTest#adds 10
        PriceTest#rounds(int) 5
        CartTest Fixture { members: [] } 30
        CartTest Context { users: [CartTest, PriceTest] } 60
        PriceTest Fixture { members: [] } 15"#]],
    );
}

#[test]
fn a_static_initialiser_is_shared_unless_it_is_the_test_classes_own() {
    check(
        "initializer CartTest | open 0 30 | within 4
        initializer Inner | open 50 80 | within 2
        initializer Cart | open 45 85 | within 3
        test CartTest#adds | open 40 90 | within 4
        fixture CartTest | open 0 100",
        expect![[r#"
            CartTest#adds 10
            CartTest Fixture { members: [] } 50
            CartTest Initializer(Cart) 40"#]],
    );
}

#[test]
fn tests_that_ran_at_once_share_their_time_and_waiting_for_them_is_no_fixture() {
    check(
        "test CartTest#adds | open 20 100
        test CartTest#removes | open 20 100
        fixture CartTest | open 0 100",
        expect![[r#"
            CartTest#adds 40
            CartTest#removes 40
            CartTest Fixture { members: [] } 20"#]],
    );
}

#[test]
fn a_suite_knows_its_members_and_a_class_that_only_was_looked_at_has_no_time() {
    check(
        "fixture PriceTest | open -9 0
        test CartTest#adds | open 20 30 | within 2
        fixture CartTest | open 10 40 | within 3
        fixture All | open 0 45",
        expect![[r#"
            CartTest#adds 10
            All Fixture { members: [CartTest] } 15
            CartTest Fixture { members: [] } 20"#]],
    );
}

#[test]
fn every_attempt_takes_time() {
    check(
        "reruns
        test CartTest#adds | open 0 10 | throws AssertionError
        test CartTest#adds | open 10 15",
        expect!["CartTest#adds 15"],
    );
}

#[test]
fn a_test_asserts_if_it_reached_an_assertion_and_a_librarys_test_may() {
    let script = "test CartTest#adds | open 0 1 | ran CartTest.adds | asserts
        test CartTest#removes | open 1 2 | ran CartTest.removes
        test PriceTest#rounds | open 2 3";
    let asserts: Vec<_> = profile(script).tests.iter().map(|test| test.timing.unwrap().asserts).collect();
    assert_eq!(asserts, [Some(true), Some(false), None]);
}

#[test]
fn a_partial_run_replaces_what_it_paid_again_and_keeps_the_rest() {
    let old = profile(WITH_A_CONTEXT);
    let fresh = profile(
        "startup PriceTest | context 9 | open 0 50 | within 2
        test PriceTest#rounds | open 50 51 | within 2
        fixture PriceTest | open 0 53",
    );
    let mapping = Mapping { modules: vec![Some(0)], ..Mapping::default() };
    expect![[r#"
        CartTest#adds 10
        PriceTest#rounds(int) 1
        CartTest Fixture { members: [] } 30
        PriceTest Fixture { members: [] } 2
        PriceTest Context { users: [CartTest, PriceTest] } 50"#]]
    .assert_eq(&times(&update(&old, fresh, &mapping, |_| true)));
    assert_eq!(times(&merge(&[old.clone(), old.clone()]).unwrap()), times(&old));
}
