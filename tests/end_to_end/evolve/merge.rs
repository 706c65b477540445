//! `merge` of a test run that was split.

use std::fs;

use super::scenario::Scenario;
use crate::support::{JUNIT4, jars};

#[test]
fn the_parts_of_a_run_merge_into_what_one_run_gives() {
    let sandbox = Scenario::build("impact", &jars(&[JUNIT4])).sandbox;
    let run = |version: &str, dir: &str, more: &[&str]| {
        sandbox.suitescope(&[&["run", version, "--dir", dir], more].concat()).exits(0)
    };
    run("old.toml", "whole", &[]);
    run("old.toml", "a", &["--test-include", "p.ShopTest", "--test-include", "p.SetUpTest"]);
    run("old.toml", "b", &["--test-exclude", "p.ShopTest"]);
    sandbox.suitescope(&["merge", "a", "b", "--dir", "merged"]).exits(0);

    let view = |dir: &str| {
        let ask = |question: &[&str]| sandbox.json(&[question, &["--dir", dir]].concat());
        let mut tests = ask(&["tests"]);
        tests["tests"].as_array_mut().unwrap().iter_mut().for_each(|test| drop(test["duration_ms"].take()));
        sandbox.suitescope(&["export", "lcov", "--output", "lcov", "--dir", dir]).exits(0);
        (tests, ask(&["coverage"]), ask(&["show", "caps"]), fs::read_to_string(sandbox.path("lcov")).unwrap())
    };
    assert_eq!(view("merged"), view("whole"));

    run("new.toml", "later", &[]);
    assert!(
        sandbox
            .suitescope(&["merge", "a", "later", "--dir", "merged"])
            .exits(1)
            .stderr
            .contains("different builds of p.")
    );
    sandbox.suitescope(&["merge", "a", "b", "--fail-on", "regression"]).exits(2);
    assert_eq!(view("merged"), view("whole"));
}
