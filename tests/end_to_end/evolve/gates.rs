//! Coverage effects, `--fail-on`, `--markdown`, the cache, and shards.

use std::fs;

use serde_json::{Value, json};

use super::scenario::Scenario;
use crate::support::{JUNIT4, jars};

#[test]
fn rules_fire_on_their_offenders_and_not_on_a_flaky_test() {
    let scenario = Scenario::build("coverage", &jars(&[JUNIT4]));
    let evolve = |more: &[&str]| scenario.sandbox.suitescope(&[&["evolve", "old.toml", "new.toml"], more].concat());
    let result: Value = serde_json::from_str(&evolve(&["--json"]).exits(0).stdout).unwrap();
    scenario.check(&result["pairs"][0], true);
    let findings = result["pairs"][0]["findings"].as_array().unwrap();
    assert_eq!(
        Value::from_iter(findings.iter().map(|finding| json!([finding["rule"], finding["test"]]))),
        json!([
            ["coverage-lost", "p.RateTest#one"],
            ["coverage-lost", "p.RateTest#two"],
            ["hard-to-fix", "p.RateTest#heavy"],
            ["regression", "p.RateTest#opens"],
            ["untested-change", null],
        ])
    );

    let gated = evolve(&["--fail-on", "regression", "--markdown", "out/summary.md"]).exits(3);
    assert!(!gated.stderr.contains("running"), "a finished pair ran again: {}", gated.stderr);
    assert!(gated.stdout.contains("--fail-on regression: failed") && gated.stdout.contains("Flaky, old to new"));
    assert!(
        gated.stdout.contains("passes alone, and fails after p.RateTest#light, through p.Rate#calls"),
        "{}",
        gated.stdout
    );
    let summary = fs::read_to_string(scenario.sandbox.path("out/summary.md")).unwrap();
    assert!(summary.contains("**Regressions** (fails `regression`)\n\n- `p.RateTest#opens`"), "{summary}");

    let rules = "coverage-lost,hard-to-fix,regression,untested-change";
    scenario.sandbox.suitescope(&["evolve", "new.toml", "new.toml", "--fail-on", rules]).exits(0);
}

#[test]
fn shards_merge_into_the_unsharded_result() {
    let sandbox = Scenario::build("impact", &jars(&[JUNIT4])).sandbox;
    let history = ["evolve", "old.toml", "new.toml", "old.toml"];
    let shard = |share: &str, dir: &str, more: &[&str]| {
        sandbox.suitescope(&[&history[..], &["--shard", share, "--dir", dir], more].concat())
    };
    for (share, dir) in [("1/3", "a"), ("2/3", "b"), ("3/3", "c")] {
        shard(share, dir, &[]).exits(0);
    }
    assert_eq!(sandbox.json(&["merge", "c", "a", "b", "--dir", "merged"]), sandbox.json(&history));
    sandbox.suitescope(&["merge", "a", "b", "c", "--fail-on", "untested-change"]).exits(3);

    let undecided = sandbox.suitescope(&["merge", "a", "b", "c", "--fail-on", "weakened"]).exits(1);
    assert!(undecided.stderr.contains("give --mutants"), "{}", undecided.stderr);

    let refusal = |folders: &[&str]| sandbox.suitescope(&[&["merge"], folders].concat()).exits(1).stderr;
    assert!(refusal(&["a", "c"]).contains("1 shard is missing: 2/3"));
    assert!(refusal(&["a", "a", "b", "c"]).contains("both hold shard 1"));
    assert!(refusal(&["a", "b", "c", "nowhere"]).contains("nowhere holds no results"));
    shard("3/3", "c", &["--timeout", "9"]).exits(0);
    assert!(refusal(&["a", "b", "c"]).contains("--timeout 9"));
    shard("1/3", "a", &["--fail-on", "regression"]).exits(2);
}
