//! What our own runner saw befall tests, out of the framework's sight.

use std::time::Duration;

use expect_test::{Expect, expect};
use suitescope_profile::{Build, Cause, Failure, Mishap, Outcome, Selected};

use super::kit::{Recorded, cart, show};
use crate::Known;
use crate::mishaps::{Casualties, settle};

const TIMEOUT: Cause = Cause::Timeout(Duration::from_secs(1));

/// `selected` and `victim` are each `CLASS` or `CLASS#METHOD`. A test that ends its JVM is `unfinished`.
#[track_caller]
fn check(script: &str, selected: &str, victim: &str, cause: Cause, expected: Expect) {
    let mut profile = Recorded::of(&cart(), script).collect(Known::Watched(&Build::default()));
    let selected = match selected.split_once('#') {
        Some((class, method)) => Selected::method(class, method),
        None => Selected::whole(selected),
    };
    let mishap = match victim.split_once('#') {
        Some((class, method)) => Mishap { class: class.into(), method: Some(method.into()), cause },
        None => Mishap { class: victim.into(), method: None, cause },
    };
    settle(
        &mut profile,
        &[Casualties { module: 0, selected: &[selected], mishaps: vec![mishap] }],
        Outcome::Unfinished,
    );
    assert!(profile.run.is_amended);
    expected.assert_eq(&show::outcomes(&profile));
}

fn missing_class() -> Cause {
    let kind = "java.lang.NoClassDefFoundError";
    Cause::Broken(Failure { kind: kind.into(), message: Some("Gone".into()), stack_trace: format!("{kind}: Gone") })
}

#[test]
fn a_test_that_was_stopped_fails_alone() {
    check(
        "test CartTest#adds
         test CartTest#removes | hangs",
        "CartTest",
        "CartTest#removes",
        TIMEOUT,
        expect![[r#"
            CartTest#adds pass
            CartTest#removes fail-re"#]],
    );
}

#[test]
fn a_test_that_ended_its_jvm_has_lost_work() {
    check(
        "test CartTest#adds | hangs",
        "CartTest",
        "CartTest#adds",
        Cause::Exit("status 1".into()),
        expect![[r#"
        CartTest#adds unfinished
        incomplete: the JVM ended during CartTest#adds"#]],
    );
}

#[test]
fn a_fixture_that_hangs_fails_every_test_of_its_class() {
    check(
        "test CartTest#adds",
        "CartTest",
        "CartTest",
        TIMEOUT,
        expect![[r#"
        CartTest#adds fail-re
        CartTest#removes fail-re"#]],
    );
}

#[test]
fn a_hang_between_cases_fails_the_last() {
    check(
        "test CartTest#adds | id [engine:j]/[case:#9]
         test CartTest#adds | id [engine:j]/[case:#10]",
        "CartTest",
        "CartTest#adds",
        TIMEOUT,
        expect![[r#"
            CartTest#adds[10] fail-re
            CartTest#adds[9] pass"#]],
    );
}

#[test]
fn a_class_that_would_not_load_fails_its_tests_and_those_of_its_inner_classes() {
    check(
        "startup",
        "PriceTest",
        "PriceTest",
        missing_class(),
        expect![[r#"
        PriceTest#rounds(int) fail-ce
        PriceTest$Tax#applies fail-ce"#]],
    );
}

#[test]
fn only_the_selected_tests_of_a_broken_class_get_rows() {
    check("startup", "CartTest#adds", "CartTest", missing_class(), expect!["CartTest#adds fail-ce"]);
}

#[test]
fn a_broken_class_without_known_tests_makes_the_run_incomplete() {
    check("startup", "AllTests", "AllTests", missing_class(), expect!["incomplete: AllTests could not be run: Gone"]);
}

#[test]
fn a_test_that_depends_on_a_casualty_is_skipped() {
    check("startup", "CartTest", "CartTest#removes", Cause::Dependency, expect!["CartTest#removes skip"]);
}
