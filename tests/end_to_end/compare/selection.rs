//! Surefire and Gradle run just the tests that `minimize` keeps: nested, inherited and parameterized ones too.

use std::collections::BTreeSet;

use suitescope_needs::needs;

use super::lines;
use crate::support::Sandbox;

const KEPT: [&str; 5] = [
    "pick.VintageTest#late",
    "pick.WeekTest#midweek(int)",
    "pick.WeekTest#monday",
    "pick.WeekTest#sunday",
    "pick.WeekTest$Weekend#saturday",
];

const MAVEN: [&str; 4] = ["mvn", "-q", "-B", "test"];

/// Records the whole suite by `build`, and writes the selection in each format to FORMAT.txt.
fn minimized(build: &[&str]) -> Sandbox {
    let sandbox = Sandbox::from("tests/fixtures/selection");
    sandbox.suitescope(&[&["run", "--"], build].concat()).exits(0);
    let mut keep: Vec<String> = serde_json::from_value(sandbox.json(&["minimize"])["keep"].take()).unwrap();
    keep.sort();
    assert_eq!(keep, KEPT);
    for format in ["surefire", "gradle"] {
        let selection = sandbox.suitescope(&["minimize", "--format", format]).exits(0);
        assert!(selection.stderr.contains("does not mean equal power"));
        sandbox.write(&format!("{format}.txt"), selection.stdout);
    }
    sandbox
}

/// The test methods that a build runs.
fn run_by(sandbox: &Sandbox, build: &[&str], option: &str) -> Vec<String> {
    sandbox.suitescope(&[&["run", "--"], build, &[option]].concat()).exits(0);
    let ran = lines(&sandbox.json(&["tests"])["tests"], &["id"]);
    Vec::from_iter(
        ran.iter()
            .map(|id| suitescope_profile::TestRef::new(id).without_case().as_str().to_owned())
            .collect::<BTreeSet<_>>(),
    )
}

#[test]
fn surefire_runs_the_kept_methods() {
    let sandbox = minimized(&MAVEN);
    assert_eq!(run_by(&sandbox, &MAVEN, "-Dsurefire.includesFile=surefire.txt"), KEPT);
}

#[needs(gradle)]
#[test]
fn gradle_runs_the_kept_methods() {
    assert_eq!(run_by(&minimized(&MAVEN), &["gradle", "test", "--no-daemon"], "--init-script=gradle.txt"), KEPT);
}

#[test]
fn an_old_surefire_runs_the_kept_classes() {
    let build = [&MAVEN[..], &["-Dsurefire.version=2.22.2"]].concat();
    let ran = run_by(&minimized(&build), &build, "-Dsurefire.includesFile=surefire.txt");
    assert!(KEPT.iter().all(|kept| ran.iter().any(|id| id == kept)), "{ran:?}");
    assert!(!ran.iter().any(|id| id.contains("Yesterday")), "{ran:?}");
}
