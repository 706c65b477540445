//! What earlier releases stored still opens, whole.

use std::fs;

use serde_json::json;
use suitescope_order::{Findings, History};
use suitescope_pipeline::results::Kept;
use suitescope_profile::{Access, Outcome, ProfileFile, Read, Target, TestRef};

use crate::support::Sandbox;

const VERSIONS: [&str; 2] = ["1", "2"];

fn stored(version: &str) -> Sandbox {
    let sandbox = Sandbox::from("tests/fixtures/formats");
    fs::rename(sandbox.path(version), sandbox.path(".suitescope")).unwrap();
    sandbox
}

fn expect_the_farm(sandbox: &Sandbox) {
    let outcomes = ["counts fail-ae", "fox fail-re", "later skip", "lays pass"];
    assert_eq!(sandbox.outcomes(), outcomes.map(|row| format!("farm.HenTest#{row}")));
    let failure = json!({"type": "java.lang.AssertionError", "message": "œufs expected:<3> but was:<2>"});
    assert_eq!(sandbox.json(&["tests"])["tests"][0]["failure"], failure);
    let shown = sandbox.json(&["show", "lays"]);
    let lay = json!({"method": "farm.Hen#lay(boolean)", "calls": 2, "receivers": 2, "receivers_capped": false, "calls_before_assertion": 1});
    assert_eq!((&shown["methods"][1], &shown["lines"]), (&lay, &json!({"farm/Hen.java": [3, 9]})));
    let coverage = sandbox.json(&["coverage"]);
    assert_eq!(coverage["files"][0]["covered_lines"], json!([3, 4, 6, 9, 13]));
    assert_eq!(coverage["branches"], json!({"covered": 2, "total": 2}));
    assert_eq!(sandbox.json(&["covering", "Hen#lay"])["tests"], json!(["farm.HenTest#counts", "farm.HenTest#lays"]));
}

#[test]
fn a_profile_of_each_version() {
    for sandbox in VERSIONS.map(stored) {
        fs::remove_dir_all(sandbox.path(".suitescope/recordings")).unwrap();
        expect_the_farm(&sandbox);
        sandbox.suitescope(&["report"]).exits(0);
    }
}

#[test]
fn a_recording_of_each_version() {
    for sandbox in VERSIONS.map(stored) {
        fs::remove_file(sandbox.path(".suitescope/profile")).unwrap();
        expect_the_farm(&sandbox);
    }
}

#[test]
fn an_evolution_of_each_version() {
    for sandbox in VERSIONS.map(stored) {
        let merged = sandbox.json(&["merge", ".suitescope", "--dir", "merged"]);
        let added = &merged["pairs"][0]["tests"][3];
        assert_eq!((&added["id"], &added["category"]), (&json!("farm.HenTest#lays"), &json!("TestAdd(P)")));
    }
}

#[test]
fn version_2_keeps_reads_and_turns() {
    let profile = ProfileFile::open(&stored("2").path(".suitescope/profile")).unwrap().load().unwrap();
    let lays = &profile.tests[3];
    let reads: Vec<_> = lays.reads.iter().map(|&read| &profile.reads[read as usize]).collect();
    assert_eq!(reads, [&Read { target: Target::File("feed.txt".into()), access: Access::LookedFor }]);
    assert_eq!(lays.turn.map(|turn| turn.jvm), Some(0));
}

#[test]
fn what_other_commands_keep_at_version_2() {
    let sandbox = stored("2-kept");
    let mutation = sandbox.json(&["merge", ".suitescope", "--dir", "merged"]);
    assert_eq!(mutation["counts"]["killed"], 3);
    assert_eq!(mutation["mutants"][0]["killed_by"], json!(["farm.CoopTest#holds"]));

    let (dir, holds) = (sandbox.path(".suitescope"), TestRef::new("farm.CoopTest#holds"));
    let victim = &Findings::load(&dir).unwrap().unwrap().tests[0];
    assert_eq!((&*victim.id, &victim.state[..]), (holds, &["farm.Coop#isOpen".to_owned()][..]));
    assert_eq!(History::load(&dir).unwrap().unwrap().of(holds)[0].outcome, Outcome::Pass);
}

#[test]
fn the_last_passes_of_version_2_still_show_what_was_edited() {
    let suspect = &stored("2-failing").json(&["why"])["groups"][0]["suspects"][0];
    assert_eq!((&suspect["method"], &suspect["line_changed"]), (&json!("farm.Basket#eggs(int)"), &json!(true)));
}
