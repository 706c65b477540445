//! `run --impacted` as a team uses it: by what tests read, with its reasons, its audit, its settings and its watch.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Done, JUNIT4, Sandbox, jars};

const TESTS: &str = r#"
    import java.nio.file.*;
    import org.junit.*;

    public class TillTest {
        @Test public void adds() { Assert.assertEquals(3, Till.add(1, 2)); }
        @Test public void readsAResource() throws Exception { Assert.assertEquals('7', Till.class.getResourceAsStream("/rate").read()); }
        @Test public void readsAFile() throws Exception { Assert.assertEquals('1', Files.readAllBytes(Paths.get("data/one"))[0]); }
        @Test public void needsTheWeather() { Assert.assertNull(System.getenv("STORM")); }
    }"#;

/// A recorded project, whose paths are all relative.
fn till() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("main/Till.java", "public class Till { static int add(int a, int b) { return a + b; } }");
    sandbox.write("test/TillTest.java", TESTS);
    sandbox.write("program/rate", "7");
    sandbox.write("program/unread", "1");
    sandbox.write("data/one", "1");
    sandbox.version("till", ".", &jars(&[JUNIT4]));
    assert_eq!(run(&sandbox, &[], 0)["selection_missed"], Value::Null);
    sandbox
}

#[track_caller]
fn run(sandbox: &Sandbox, options: &[&str], code: i32) -> Value {
    serde_json::from_str(&sandbox.suitescope(&[&["run", "till.toml", "--json"], options].concat()).exits(code).stdout)
        .unwrap()
}

#[test]
fn a_profile_that_is_restored_at_another_path_selects_by_what_tests_read() {
    let (main, branch) = (till(), Sandbox::new());
    for name in ["till.toml", "main", "test", "program", "tests", "data"] {
        fs::rename(main.path(name), branch.path(name)).unwrap();
    }
    branch.write(".suitescope/profile", fs::read(main.path(".suitescope/profile")).unwrap());
    drop(main);

    branch.write("program/unread", "2");
    assert_eq!(run(&branch, &["--impacted"], 0)["impacted"]["ran"], 0);
    branch.write("program/rate", "7, and more");
    let reasons = &run(&branch, &["--impacted"], 0)["impacted"]["reasons"];
    assert_eq!(*reasons, json!([{"reason": "it read rate, which changed", "tests": 1}]));
    branch.write("data/one", "2");
    assert_eq!(branch.json(&["impacted", "till.toml", "--ignore", "data/*"])["tests"], json!([]));
    let failed = run(&branch, &["--impacted"], 3);
    assert_eq!((&failed["impacted"]["ran"], &failed["failures"][0]["id"]), (&json!(1), &json!("TillTest#readsAFile")));
    assert_eq!(branch.outcomes().len(), 4);
}

#[test]
fn a_test_that_runs_only_for_its_lines_has_that_reason() {
    let sandbox = till();
    sandbox.write("main/Till.java", "public class Till { static int add(int a, int b) { return a\n+ Math.abs(b); } }");
    sandbox.version("till", ".", &jars(&[JUNIT4]));
    run(&sandbox, &[], 0);
    sandbox.write("main/Till.java", "public class Till { static int add(int a, int b) { return a + Math.abs(b); } }");
    sandbox.version("till", ".", &jars(&[JUNIT4]));
    let reason = "code that it needs was reformatted, so its lines are recorded anew";
    assert_eq!(run(&sandbox, &["--impacted"], 0)["impacted"]["reasons"], json!([{"reason": reason, "tests": 1}]));
}

#[test]
fn a_full_run_audits_the_selection() {
    let sandbox = till();
    sandbox.write("program/rate", "8");
    let mut stormy = sandbox.command(env!("CARGO_BIN_EXE_suitescope"));
    let done = Done::of(stormy.args(["run", "till.toml", "--json"]).env("STORM", "yes")).exits(3);
    assert_eq!(
        serde_json::from_str::<Value>(&done.stdout).unwrap()["selection_missed"],
        json!(["TillTest#needsTheWeather"])
    );
    assert!(done.stderr.contains("would have missed 1 of 2 new failures"), "{}", done.stderr);
    assert_eq!(run(&sandbox, &[], 3)["selection_missed"], json!([]));
}

#[test]
fn a_watch_runs_again_after_each_edit() {
    let sandbox = till();
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_suitescope"));
    command.args(["run", "till.toml", "--impacted", "--watch", "--json"]).stderr(Stdio::null());
    let answers = tempfile::NamedTempFile::new().unwrap();
    let mut watch = command.stdout(answers.reopen().unwrap()).spawn().unwrap();
    let answer = |number: usize| {
        let deadline = Instant::now() + Duration::from_secs(120);
        while Instant::now() < deadline {
            let text = fs::read_to_string(answers.path()).unwrap();
            if let Some(Ok(answer)) = text.lines().nth(number).map(serde_json::from_str::<Value>) {
                return (answer["impacted"]["ran"].clone(), answer["outcomes"]["pass"].clone());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        (Value::Null, Value::Null)
    };
    let mut seen = vec![answer(0)];
    for (number, rate) in [(1, "80"), (2, "7")] {
        sandbox.write("program/rate", rate);
        seen.push(answer(number));
    }
    Done::of(sandbox.command("sh").args(["-c", &format!("kill -INT {}", watch.id())])).exits(0);
    assert_eq!(watch.wait().unwrap().code(), Some(130));
    assert_eq!(seen, [(0, 4), (1, 3), (1, 4)].map(|(ran, passing)| (json!(ran), json!(passing))));
}

#[test]
fn a_settings_file_adds_to_the_flags_or_is_refused_with_its_line() {
    let sandbox = Sandbox::from("examples/shop");
    sandbox.write("suitescope.toml", "\u{feff}receivers = 0\r\ntest-exclud = ['*']\r\n");
    let refusal = sandbox.suitescope(&["run"]).exits(1).stderr;
    assert!(refusal.contains("suitescope.toml:2") && refusal.contains("`test-exclude`"), "{refusal}");

    sandbox.write("suitescope.toml", "\u{feff}receivers = 0\r\ntest-exclude = ['*.CartTest']\r\n");
    sandbox.suitescope(&["run", "--test-exclude", "*.StockTest"]).exits(0);
    let outcomes = sandbox.outcomes();
    assert!(outcomes.iter().all(|row| row.starts_with("shop.ShippingTest#")), "{outcomes:?}");
    let shown = sandbox.json(&["show", outcomes[0].split(' ').next().unwrap()]);
    assert_eq!(shown["methods"][0]["receivers"], Value::Null);
}

#[test]
fn a_variant_for_a_release_of_java_is_no_change_and_stays_in_the_profile() {
    let (sandbox, variants) = (till(), "program/META-INF/versions/11");
    sandbox.write("main11/Clock.java", "public class Clock { static int hour() { return 11; } }");
    let mut libraries = jars(&[JUNIT4]);
    libraries.push(sandbox.javac(None, &["main11"], variants, &[]));
    sandbox.write(
        "test/ClockTest.java",
        "public class ClockTest { @org.junit.Test public void ticks() { Clock.hour(); } }",
    );
    sandbox.version("till", ".", &libraries);
    run(&sandbox, &[], 0);
    let calls = sandbox.counts("ClockTest#ticks");
    assert_eq!(calls.keys().collect::<Vec<_>>(), ["Clock#hour()"]);

    for rate in ["7 and more", "7 again"] {
        sandbox.write("program/rate", rate);
        assert_eq!(run(&sandbox, &["--impacted"], 0)["impacted"]["ran"], 1);
        assert_eq!(sandbox.counts("ClockTest#ticks"), calls);
    }
    sandbox.write("main11/Clock.java", "public class Clock { static int hour() { throw new Error(); } }");
    sandbox.javac(None, &["main11"], variants, &[]);
    assert_eq!(run(&sandbox, &["--impacted"], 3)["failures"][0]["id"], "ClockTest#ticks");
}
