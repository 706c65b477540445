//! `advise` and `clones` on a suite with one planted case of each kind, and near misses.

use std::fs;

use super::{lines, recorded};
use crate::support::Sandbox;

const ALL: [&str; 9] = [
    "strong duplicate [GateTest#isOpen,GateTest#isShut] null",
    "strong subsumed [FeedTest#summer] FeedTest#allYear",
    "strong extract-fixture [PenTest#counts,PenTest#knowsTheFirst,PenTest#knowsTheLast] PenTest",
    "strong move-test [PenTest#dosesByWeight] VetTest",
    "weak duplicate [GateTest#fee1,GateTest#fee2] null",
    "weak duplicate [GateTest#issue7,GateTest#issue9] null",
    "weak duplicate [MondaySignTest#isNotBlank,MondaySignTest#namesTheDay] null",
    "weak subsumed [MeterTest#startsLow] MeterTest#staysLowAfterADrop",
    "weak move-test [BugsTest#bug41] TicketTest",
];

fn advice(sandbox: &Sandbox) -> Vec<String> {
    lines(&sandbox.json(&["advise"])["advice"], &["strength", "kind", "tests", "target"])
}

fn rewrite(sandbox: &Sandbox, file: &str, change: impl Fn(String) -> String) {
    sandbox.write(file, change(fs::read_to_string(sandbox.path(file)).unwrap()));
}

#[test]
fn advice_is_ranked_and_shows_its_evidence() {
    let sandbox = recorded("advice", 0, |_| {});
    assert_eq!(advice(&sandbox), ALL);

    let text = sandbox.suitescope(&["advise"]).exits(0).stdout;
    for evidence in ["test/zoo/GateTest.java:16  isShut", "│ pen.admit(\"yak\");", "5 weak findings"] {
        assert!(text.contains(evidence), "{evidence} in\n{text}");
    }
    assert!(!text.contains("issue7") && sandbox.suitescope(&["advise", "--all"]).stdout.contains("issue7"));

    let strict = lines(&sandbox.json(&["advise", "--threshold", "1"])["advice"], &["kind"]);
    assert_eq!(strict, ["duplicate", "extract-fixture", "duplicate", "duplicate", "duplicate"]);
    for threshold in ["1.1", "-0.1", "NaN", "0,8"] {
        assert!(sandbox.suitescope(&["advise", "--threshold", threshold]).exits(2).stderr.contains("from 0 to 1"));
    }

    let pairs = lines(&sandbox.json(&["clones"])["pairs"], &["tests", "source_share", "execution_share"]);
    for pair in ["[PenTest#knowsTheFirst,PenTest#counts] 0.6 0.5", "[LionTest#snores,BugsTest#bug41] 0.0 0.0"] {
        assert!(pairs.iter().any(|found| found == pair), "{pair} in {pairs:#?}");
    }
}

#[test]
fn sources_as_windows_saves_them_give_the_same_advice() {
    let sandbox = recorded("advice", 0, |sandbox| {
        for file in ["PenTest", "GateTest", "FeedTest"].map(|class| format!("test/zoo/{class}.java")) {
            rewrite(sandbox, &file, |text| format!("{text}// é\n").replace('\n', "\r\n").replace("    ", "\t"));
        }
    });
    assert_eq!(advice(&sandbox), ALL);
}

#[test]
fn an_unusable_source_costs_only_its_own_advice() {
    let sandbox = recorded("advice", 0, |_| {});
    rewrite(&sandbox, "test/zoo/PenTest.java", |text| text + "not Java");
    rewrite(&sandbox, "test/zoo/MeterTest.java", |text| "\n".repeat(20) + &text);
    sandbox.suitescope(&["run", "version.toml"]).exits(0);
    rewrite(&sandbox, "test/zoo/GateTest.java", |text| text.replace("Gate.change(20)", "Gate.change(12)"));
    let strong: Vec<_> = advice(&sandbox).into_iter().filter(|row| row.starts_with("strong")).collect();
    assert_eq!(strong, [ALL[1]]);
    let warnings = sandbox.suitescope(&["advise"]).exits(0).stderr;
    assert!(
        warnings.contains("zoo/GateTest.java has been edited") && warnings.contains("zoo/PenTest.java does not parse")
    );

    assert!(warnings.contains("zoo/MeterTest.java is not the source that its classes were compiled from"));

    fs::remove_dir_all(sandbox.path("test")).unwrap();
    let rows = advice(&sandbox);
    assert!(rows.len() == ALL.len() - 1 && rows.iter().all(|row| row.starts_with("weak")), "{rows:#?}");
    let clones = sandbox.suitescope(&["clones", "--json"]).exits(0);
    assert_eq!(clones.stdout.trim(), r#"{"pairs":[],"correlation":null}"#);
    assert!(clones.stderr.contains("no test sources were found"));
}

#[test]
fn an_early_return_is_not_to_be_moved() {
    let guard = |text: String| text.replace("{\n        Pen pen", "{ if (toString() == null) return;\n Pen pen");
    let sandbox = recorded("advice", 0, |sandbox| rewrite(sandbox, "test/zoo/PenTest.java", guard));
    let rows = lines(&sandbox.json(&["advise"])["advice"], &["kind", "tests", "statements"]);
    let fixture = rows.iter().find(|row| row.starts_with("extract-fixture")).unwrap();
    assert!(
        fixture.starts_with("extract-fixture [PenTest#counts,PenTest#knowsTheFirst] [Pen pen = new Pen();,"),
        "{fixture}"
    );
}
