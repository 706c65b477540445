//! Surefire and Gradle run just the tests that `minimize` keeps: nested, inherited and parameterized ones too.

use std::collections::BTreeSet;

use super::lines;
use crate::support::{Sandbox, tool};

const KEPT: [&str; 5] = [
    "pick.VintageTest#late",
    "pick.WeekTest#midweek(int)",
    "pick.WeekTest#monday",
    "pick.WeekTest#sunday",
    "pick.WeekTest$Weekend#saturday",
];

/// Runs the whole suite by `build`, and then with the selection. Returns the test methods of the second run.
fn run_selected(build: &[&str], format: &str, options: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::from("tests/fixtures/selection");
    sandbox.suitescope(&[&["run", "--"], build].concat()).exits(0);
    let mut keep: Vec<String> = serde_json::from_value(sandbox.json(&["minimize"])["keep"].take()).unwrap();
    keep.sort();
    assert_eq!(keep, KEPT);
    let selection = sandbox.suitescope(&["minimize", "--format", format]).exits(0);
    assert!(selection.stderr.contains("does not mean equal power"));
    sandbox.write("selection", selection.stdout);
    sandbox.suitescope(&[&["run", "--"], build, options].concat()).exits(0);
    let ran = lines(&sandbox.json(&["tests"])["tests"], &["id"]);
    Vec::from_iter(ran.iter().map(|id| suitescope_profile::ids::without_case(id).to_owned()).collect::<BTreeSet<_>>())
}

#[test]
fn surefire_runs_the_kept_methods() {
    assert_eq!(run_selected(&["mvn", "-q", "-B", "test"], "surefire", &["-Dsurefire.includesFile=selection"]), KEPT);
}

#[test]
fn an_old_surefire_runs_the_kept_classes() {
    let build = ["mvn", "-q", "-B", "test", "-Dsurefire.version=2.22.2"];
    let ran = run_selected(&build, "surefire", &["-Dsurefire.includesFile=selection"]);
    assert!(
        KEPT.iter().all(|kept| ran.iter().any(|id| id == kept)) && !ran.iter().any(|id| id.contains("Yesterday")),
        "{ran:?}"
    );
}

#[test]
fn gradle_runs_the_kept_methods() {
    if tool("gradle").is_some() {
        assert_eq!(run_selected(&["gradle", "test", "--no-daemon"], "gradle", &["-I", "selection"]), KEPT);
    }
}
