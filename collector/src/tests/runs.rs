//! What is known of a run as a whole: the order of its tests, what did not run, and what is missing.

use expect_test::{Expect, expect};
use suitescope_profile::Build;
use suitescope_specimens::java;

use super::kit::{Recorded, cart, profile, show};
use crate::Known;

#[track_caller]
fn check(script: &str, expected: Expect) {
    expected.assert_eq(&show::outcomes(&profile(script)));
}

#[track_caller]
fn check_turns(script: &str, expected: Expect) {
    expected.assert_eq(&show::turns(&profile(script)));
}

#[test]
fn tests_take_their_turns_as_they_begin() {
    check_turns(
        "test CartTest#removes
         fixture CartTest
         test CartTest#adds[b]
         test CartTest#adds[a] | hangs",
        expect![[r#"
            CartTest#adds[1] 0.1
            CartTest#adds[2] 0.2
            CartTest#removes 0.0"#]],
    );
}

#[test]
fn jvms_are_numbered_by_their_start_and_not_by_their_files() {
    check_turns(
        "jvm | started 20
         test CartTest#adds
         jvm | started 10
         test CartTest#removes",
        expect![[r#"
            CartTest#adds 1.0
            CartTest#removes 0.0"#]],
    );
}

#[test]
fn a_row_keeps_its_first_turn_through_retries_and_repeats() {
    check_turns(
        "reruns
         test CartTest#adds | throws AssertionError
         test CartTest#adds
         test CartTest#removes
         jvm
         test CartTest#removes | throws AssertionError",
        expect![[r#"
            CartTest#adds 0.0
            CartTest#removes 0.2"#]],
    );
}

#[test]
fn a_test_has_no_turn_until_it_begins() {
    check_turns(
        "test CartTest#initializationError | throws Error
         test CartTest#removes",
        expect![[r#"
            CartTest#adds never began
            CartTest#removes 0.0"#]],
    );
}

#[test]
fn a_class_with_tests_and_no_row_did_not_run() {
    assert_eq!(profile("test CartTest#adds").run.not_run, ["PriceTest", "PriceTest$Tax"]);
    assert_eq!(profile("class PriceTest\nclass PriceTest$Tax").run.not_run, ["CartTest"]);
}

#[test]
fn a_class_that_was_left_out_on_purpose_is_not_missed() {
    let recorded = Recorded::of(&cart(), "test CartTest#adds");
    let mut build = recorded.collect(Known::Nothing).run.build;
    build.modules[0].left_out.push("Price*".into());
    assert_eq!(recorded.collect(Known::Build(&build)).run.not_run, [""; 0]);
}

#[test]
fn a_nested_sample_that_a_test_launched_is_not_missed() {
    let specimen =
        java(r#"public class RunnerTest { public static class Sample { @org.junit.Test public void t() {} } }"#);
    let not_run = |script| Recorded::of(&specimen, script).collect(Known::Nothing).run.not_run;
    assert_eq!(not_run("test RunnerTest#launches | ran RunnerTest$Sample.t"), [""; 0]);
    assert_eq!(not_run("test RunnerTest#launches"), ["RunnerTest$Sample"]);
}

#[test]
fn a_killed_jvm_makes_the_run_incomplete() {
    check(
        "jvm | killed
         test CartTest#adds",
        expect![[r#"
            CartTest#adds pass
            incomplete: 1.rec has no end: its JVM was killed or is still running, or the file was cut"#]],
    );
}

#[test]
fn whoever_watched_a_jvm_says_what_became_of_it() {
    let recorded = Recorded::of(&cart(), "jvm | killed\ntest CartTest#adds | hangs");
    expect!["CartTest#adds unfinished"]
        .assert_eq(&show::outcomes(&recorded.collect(Known::Watched(&Build::default()))));
}

#[test]
fn a_test_class_that_the_agent_never_saw_makes_the_run_incomplete() {
    check(
        "jvm | unseen CartTest
         test CartTest#adds",
        expect![[r#"
            CartTest#adds pass
            incomplete: some of the project's classes were loaded past the agent, so their work is missing; leave out -XX:AOTCache, or a Java agent that loads them early"#]],
    );
}

#[test]
fn a_recording_of_an_earlier_build_is_left_out() {
    let mut recorded = Recorded::of(&cart(), "test CartTest#adds | ran Cart.log");
    recorded
        .add(&java(r#"class Cart { static void log() {} } class CartTest {}"#), "test CartTest#removes | ran Cart.log");
    expect![[r#"
        CartTest#removes pass
        notice: 1.rec is left out: Cart.class was rebuilt before a later run"#]]
    .assert_eq(&show::outcomes(&recorded.collect(Known::Nothing)));
}
