//! A Maven reactor with a named module, a test-support module, Failsafe, and settings that must reach the tests.

use std::fs;

use super::{FIXTURES, edit, fails_with, impacted, measured_files, run, suitescope, under_our_runner};
use crate::support::Sandbox;

const OUTCOMES: [&str; 4] = [
    "ferry.deck.DeckTest#fails fail-ae",
    "ferry.deck.DeckTest#measures pass",
    "ferry.port.PortTest#charges pass",
    "ferry.port.PortTest#seesTheSettings pass",
];

fn reactor() -> Sandbox {
    Sandbox::from(&format!("{FIXTURES}/reactor"))
}

#[test]
fn a_reactor_runs_past_a_failure_and_a_failed_build_keeps_the_profile() {
    let sandbox = reactor();
    fails_with(run(&sandbox, &["--build-arg", "-T2"]), 3, &["--build-arg verify"]);
    assert_eq!(sandbox.outcomes(), OUTCOMES);
    assert_eq!(measured_files(&sandbox), ["ferry/deck/Deck.java", "ferry/port/Port.java"]);

    edit(&sandbox, "port/src/main/java/ferry/port/Port.java", "2 * Deck.metres(cars)", "Deck.metres(2 * cars)");
    assert_eq!(impacted(&mut suitescope(&sandbox, "", &["run"]), 3), Some((2, 2)));

    fails_with(run(&sandbox, &["--build-arg", "-DskipTests"]), 1, &["the build skips tests in deck"]);
    sandbox.write("port/src/main/java/Broken.java", "class Broken { Missing missing; }");
    fails_with(run(&sandbox, &[]), 1, &["does not build with Maven", "Broken.java", "whole log is in"]);
    assert_eq!(sandbox.outcomes(), OUTCOMES);
}

#[test]
fn failsafe_is_recorded_and_filters_narrow_each_plugins_own_choice() {
    let sandbox = reactor();
    let flag = "-Dferry.flag=blue \"white\"";
    run(&sandbox, &["--build-arg", "verify", "--test-include", "ferry.port.*", "--jvm-arg", flag]).exits(3);
    let expected = ["CrossingIT#crosses pass", "PortTest#charges pass", "PortTest#seesTheSettings fail-ae"];
    assert_eq!(sandbox.outcomes(), expected.map(|row| format!("ferry.port.{row}")));
    assert_eq!(sandbox.counts("crosses")["ferry.deck.Deck#metres(int)"], (1, 0));
}

#[test]
fn classes_that_failed_go_first_and_the_projects_settings_hold() {
    let sandbox = Sandbox::from("tests/fixtures/matrix/failsafe");
    sandbox.write("suitescope.toml", "test-exclude = ['*.FareTest']");
    for (class, cents) in [("A", 150), ("B", 150), ("C", 0), ("D", 150), ("E", 0)] {
        let test = format!("@org.junit.jupiter.api.Test void pays() {{ assert Fare.cents(1) == {cents}; }}");
        sandbox.write(
            &format!("src/test/java/tram/{class}Test.java"),
            format!("package tram; class {class}Test {{ {test} }}"),
        );
    }
    run(&sandbox, &[]).exits(3);
    edit(&sandbox, "src/main/java/tram/Fare.java", "150 * zones", "zones * 150");
    assert_eq!(impacted(&mut suitescope(&sandbox, "", &["run"]), 3), Some((5, 0)));

    let log = fs::read_to_string(sandbox.path(".suitescope/builds/logs/tests.log")).unwrap();
    let mut classes: Vec<&str> = log.lines().filter_map(|line| line.strip_prefix("[INFO] Running tram.")).collect();
    classes[..2].sort_unstable();
    assert_eq!(classes[..2], ["CTest", "ETest"], "{log}");
    let mut names = fs::read_dir(sandbox.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!names.any(|name| name.to_string_lossy().starts_with(".surefire")));
}

#[test]
fn tests_in_mavens_own_jvm_are_recorded() {
    let sandbox = reactor();
    run(
        &sandbox,
        &[
            "--",
            "mvn",
            "-B",
            "test",
            "-Dforks=0",
            "-Dtest=*Test#measures+charges",
            "-Dsurefire.failIfNoSpecifiedTests=false",
        ],
    )
    .exits(0);
    assert_eq!(sandbox.outcomes(), [OUTCOMES[1], OUTCOMES[2]]);
    assert_eq!(measured_files(&sandbox), ["ferry/deck/Deck.java", "ferry/port/Port.java"]);
    assert_eq!(sandbox.counts("charges").len(), 2);
}

#[test]
fn our_runner_repeats_surefires_settings() {
    let sandbox = reactor();
    assert_eq!(under_our_runner(&mut suitescope(&sandbox, "", &[])), OUTCOMES);
}
