//! The fixture `bank`: a small project to which all has happened that the report can show.

use std::fs;

use serde_json::Value;

use crate::support::{Done, JUNIT4, Sandbox, jars};

/// The old version holds only the files that differ.
pub fn complete_old_version(sandbox: &Sandbox) {
    fs::copy(sandbox.path("bank/new/main/bank/Rates.java"), sandbox.path("bank/old/main/bank/Rates.java")).unwrap();
}

/// Leaves its results in `bank/results`. Its versions have long names, and the last cannot be compared.
pub fn write_report(sandbox: &Sandbox) {
    complete_old_version(sandbox);
    write_many_tests(sandbox);
    let junit = jars(&[JUNIT4]);
    let old = sandbox.version("bank-of-many-accounts-1.0", "bank/old", &junit);
    let new = sandbox.version("bank-of-many-accounts-1.1", "bank/new", &junit);
    let suitescope = |args: &[&str]| sandbox.suitescope(&[args, &["--dir", "bank/results"]].concat());

    sandbox.write("bank-of-many-accounts-2.0.toml", "program = [\"gone\"]\ntests = [\"gone\"]\n");
    suitescope(&["evolve", &old, &new, "bank-of-many-accounts-2.0.toml", "--mutants"]).exits(1);
    suitescope(&["run", &old]).exits(0);
    let mut in_a_storm = sandbox.command(env!("CARGO_BIN_EXE_suitescope"));
    Done::of(in_a_storm.args(["run", &new, "--dir", "bank/results"]).env("BANK_STORM", "yes")).exits(3);
    suitescope(&["run", &new]).exits(3);
    sandbox.write("reports/mutate.json", suitescope(&["mutate", &new, "--matrix", "--json"]).exits(0).stdout);
    sandbox.write("reports/mutate.txt", suitescope(&["mutate", &new, "--matrix"]).exits(0).stdout);
    sandbox.write("reports/flaky.json", suitescope(&["flaky", &new, "--rounds", "1", "--json"]).exits(3).stdout);
    let advice: Value = serde_json::from_str(&suitescope(&["advise", "--json"]).exits(0).stdout).unwrap();
    let mut rows = advice["advice"].as_array().unwrap().iter();
    let fixture = rows.rfind(|row| row["kind"] == "extract-fixture" && row["strength"] == "strong").unwrap();
    let row = fixture["id"].as_str().unwrap();
    sandbox.write("reports/patch.json", suitescope(&["patch", row, "--json"]).exits(0).stdout);
    suitescope(&["report", "--output", "reports/bank.html"]).exits(0);

    // `flaky` records no run, so its findings can be all that a folder holds.
    sandbox.write("searched/flaky/findings.json", fs::read(sandbox.path("bank/results/flaky/findings.json")).unwrap());
    sandbox.suitescope(&["report", "--dir", "searched", "--output", "reports/only-flaky.html"]).exits(0);
}

/// Pairs of like tests, enough for a second page of advice and of changed tests.
fn write_many_tests(sandbox: &Sandbox) {
    let test = |index: usize| {
        let deposits = "account.deposit(1);\n".repeat(index / 2 + 1);
        let check = format!("org.junit.Assert.assertEquals({}, account.balance());", index / 2 + 1);
        format!(
            "@org.junit.Test public void saves{index}() {{\nAccount account = new Account();\n{deposits}{check}\n}}\n"
        )
    };
    let tests: String = (0..104).map(test).collect();
    sandbox.write("bank/new/test/bank/ManyTest.java", format!("package bank;\npublic class ManyTest {{\n{tests}}}\n"));
}
