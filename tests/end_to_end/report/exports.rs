//! The exports of mutants: PIT reads its own format back, and mutants that would mislead are refused.
//!
//! `mutation-json` meets its schema and its viewer in `output/page/tests/exports.ts`.

use std::{env, fs};

use super::bank;
use crate::support::{Done, JUNIT4, Sandbox, jars};

#[test]
fn pit_reads_the_mutants_of_the_last_run_and_no_others_are_exported() {
    let sandbox = Sandbox::from("tests/fixtures/report");
    bank::complete_old_version(&sandbox);
    let [old, new] = ["old", "new"].map(|name| sandbox.version(name, &format!("bank/{name}"), &jars(&[JUNIT4])));
    let refusal = |format| sandbox.suitescope(&["export", format]).exits(1).stderr;
    assert!(refusal("pit-xml").contains("run `suitescope mutate` first"));

    let answer = sandbox.json(&["mutate", &old]);
    assert_eq!(sandbox.suitescope(&["export", "pit-xml", "--output", "mutations.xml"]).exits(0).stderr, "");
    let count = |status: &str| answer["counts"][status].as_u64().unwrap();
    let all = answer["mutants"].as_array().unwrap().len();
    assert_eq!(read_with_pit(&sandbox), format!("{all} {}", count("survived") + count("not-covered")));
    let page = fs::read_to_string(sandbox.path("pit/bank/Account.java.html")).unwrap();
    assert!(page.contains("bank.AccountTest.chargesAFee") && page.contains("SURVIVED"), "{page}");
    assert!(refusal("pit-matrix-xml").contains("--matrix"));

    sandbox.write("bank/old/main/bank/Account.java", "// Edited");
    let warning = sandbox.suitescope(&["export", "mutation-json"]).exits(0).stderr;
    assert!(warning.contains("bank/Account.java has been edited"), "{warning}");

    sandbox.suitescope(&["run", &new]).exits(3);
    assert!(refusal("mutation-json").contains("other code than the last run"));
}

/// How many mutants PIT's aggregator read, and how many of them it takes for undetected.
fn read_with_pit(sandbox: &Sandbox) -> String {
    let pit = jars(&["org.pitest:pitest-aggregator:1.30.2"]);
    let reader = sandbox.javac(None, &["pit-reader"], "pit-reader/classes", &pit);
    sandbox.write("lines.xml", "<coverage/>");
    let paths = ["mutations.xml", "lines.xml", "bank/old/main", "bank/old/program", "pit"];
    let mut java = sandbox.command("java");
    java.arg("-cp").arg(env::join_paths(pit.iter().chain([&reader])).unwrap());
    Done::of(java.arg("Aggregate").args(paths.map(|path| sandbox.path(path)))).exits(0).stdout.trim().into()
}
