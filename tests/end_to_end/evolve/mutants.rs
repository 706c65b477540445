//! `evolve --mutants`, and `merge` of the shards of `mutate`.

use std::fs;

use serde_json::Value;

use super::scenario::Scenario;
use crate::support::{JUNIT4, jars};

#[test]
fn lost_kills_fail_the_gate_and_the_summary_shows_what_the_change_left_untested() {
    let scenario = Scenario::build("kills", &jars(&[JUNIT4]));
    let arguments = ["evolve", "old.toml", "new.toml", "--fail-on", "weakened", "--markdown", "summary.md", "--json"];
    let result: Value = serde_json::from_str(&scenario.sandbox.suitescope(&arguments).exits(3).stdout).unwrap();
    scenario.check(&result["pairs"][0], true);

    let summary = fs::read_to_string(scenario.sandbox.path("summary.md")).unwrap();
    for expected in [
        "**Weakened** (fails `weakened`)\n\n- `p.TollTest#atTheLimit` at `p/TollTest.java:6`: `it killed 1 mutant",
        "The tests ran 2 of 3 changed lines of the program. They kill 3 of 5 mutants there.",
        "**Changed lines that no test ran**\n\n- `p/Toll.java:11`: `return 500;`\n",
        "**Mutants that survive on changed lines**\n\n- `p/Toll.java:10`: `> became >=` in `if (km > 900) {`\n\n",
        "- `p.TollTest#charges` at `p/TollTest.java:7`: `20` → `30`\n",
        "- `p.TollTest#lorry` at `p/TollTest.java:7`: redundant",
    ] {
        assert!(summary.contains(expected), "{expected}\n\nis not in\n\n{summary}");
    }
    assert_eq!(summary.matches("redundant").count(), 1);
}

#[test]
fn the_shards_of_mutate_merge_from_their_results_alone() {
    let sandbox = Scenario::build("kills", &jars(&[JUNIT4])).sandbox;
    for (share, dir) in [("1/2", "a"), ("2/2", "b")] {
        sandbox.suitescope(&["mutate", "new.toml", "--matrix", "--shard", share]).exits(0);
        sandbox.write(
            &format!("{dir}/mutate/result.json"),
            fs::read(sandbox.path(".suitescope/mutate/result.json")).unwrap(),
        );
    }
    assert_eq!(
        sandbox.json(&["merge", "b", "a", "--dir", "merged"]),
        sandbox.json(&["mutate", "new.toml", "--matrix"])
    );

    let merge = |more: &[&str]| sandbox.suitescope(&[&["merge", "--dir", "merged"], more].concat());
    assert!(merge(&["a", "b", "--min-score", "0.99"]).exits(3).stdout.contains("> became >="));
    assert!(merge(&["a"]).exits(1).stderr.contains("shard 2/2 is missing"));
    merge(&["a", "b", "--fail-on", "weakened"]).exits(2);
}
