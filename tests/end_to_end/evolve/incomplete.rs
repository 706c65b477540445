//! No rule passes on a run that was cut short, and no such run is cached.

use std::fs;

use serde_json::Value;

use crate::support::{Done, JUNIT4, Sandbox, jars};

const BINARY: &str = env!("CARGO_BIN_EXE_suitescope");
const GATE: [&str; 5] = ["evolve", "old.toml", "new.toml", "--fail-on", "regression"];

/// Two versions with one test, which runs `prelude` first and fails on the new version.
fn regression(prelude: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (version, watts) in [("old", 40), ("new", 60)] {
        let lamp = format!("class Lamp {{ static int watts() {{ return {watts}; }} }}");
        sandbox.write(&format!("{version}/main/Lamp.java"), lamp);
        let body = format!("{prelude} org.junit.Assert.assertEquals(40, Lamp.watts());");
        let test =
            format!("public class LampTest {{ @org.junit.Test public void glows() throws Exception {{ {body} }} }}");
        sandbox.write(&format!("{version}/test/LampTest.java"), test);
        sandbox.version(version, version, &jars(&[JUNIT4]));
    }
    sandbox
}

fn under_limit(sandbox: &Sandbox, limit: &str, args: &[&str]) -> Done {
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" \"$@\"");
    Done::of(sandbox.command("sh").args(["-c", &script, BINARY]).args(args))
}

#[test]
fn a_full_disk_leaves_the_rule_undecided_until_there_is_room() {
    let sandbox = regression("");
    sandbox.suitescope(&["agent-path"]).exits(0);
    // This many blocks hold the runner's jar, and not a recording.
    let cut = under_limit(&sandbox, "-f 600", &GATE).exits(1);
    assert!(cut.stdout.contains("regression: undecided") && cut.stderr.contains("disk may be full"), "{cut:?}");
    sandbox.suitescope(&GATE).exits(3);
}

#[test]
fn a_version_without_tests_passes_no_rule_in_any_form() {
    let sandbox = regression("");
    fs::remove_file(sandbox.path("old/tests/LampTest.class")).unwrap();
    let done = sandbox.suitescope(&[&GATE[..], &["--markdown", "summary.md"]].concat()).exits(1);
    assert!(done.stderr.contains("old has no tests") && !done.stdout.contains("Nothing needs attention"), "{done:?}");
    assert!(fs::read_to_string(sandbox.path("summary.md")).unwrap().contains("**Undecided:** `regression`"));

    let merged = sandbox.suitescope(&["merge", ".suitescope", "--dir", "merged", "--fail-on", "regression", "--json"]);
    let result: Value = serde_json::from_str(&merged.exits(1).stdout).unwrap();
    assert_eq!(result["rules"]["regression"], "undecided");
    assert_eq!(result["pairs"][0]["incomplete"][0], "old has no tests");
}

#[test]
fn a_test_whose_jvm_is_killed_once_runs_again() {
    let sandbox = regression(
        r#"if (Lamp.watts() == 40 && new java.io.File("killed").createNewFile()) {
               new ProcessBuilder("sh", "-c", "kill -KILL $PPID").start();
               Thread.sleep(60000);
           }"#,
    );
    let done = sandbox.suitescope(&GATE).exits(3);
    assert!(sandbox.path("killed").exists() && done.stdout.contains("regression: failed"), "{done:?}");
}

#[test]
fn more_jars_than_may_be_open_are_all_read() {
    let sandbox = regression("");
    let junit = jars(&[JUNIT4]);
    let smallest = junit.iter().min_by_key(|jar| fs::metadata(jar).unwrap().len()).unwrap();
    let mut copies = String::new();
    for number in 0..60 {
        fs::copy(smallest, sandbox.path(format!("copy{number}.jar"))).unwrap();
        copies += &format!("\"copy{number}.jar\", ");
    }
    for version in ["old.toml", "new.toml"] {
        let manifest = fs::read_to_string(sandbox.path(version)).unwrap();
        sandbox.write(version, manifest.replace("classpath = [", &format!("classpath = [{copies}")));
    }
    under_limit(&sandbox, "-n 120", &GATE).exits(3);
}
