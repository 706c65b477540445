//! Hangs, exits and Ctrl-C.

use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::{lines, project, replayed, rows_in, search};
use crate::support::{Done, JUNIT4};

const BREAKS: &str = "public class Storm { @org.junit.Test public void breaks() { Shop.isBroken = true; } }";

#[test]
fn a_hang_and_an_exit_are_findings() {
    let victims = "import org.junit.Test;
        public class Door {
            @Test public void exits() { if (Shop.isBroken) System.exit(7); }
            @Test public void waits() throws Exception { if (Shop.isBroken) Thread.sleep(600000); }
        }";
    let sandbox = project(JUNIT4, "static boolean isBroken;", &[("Storm", BREAKS), ("Door", victims)]);
    let rows = search(&sandbox, &["--timeout", "2"]);
    let expected = ["Door#exits Storm#breaks the end of its JVM (exit status: 7)", "Door#waits Storm#breaks a hang"];
    assert_eq!(lines(&rows, &["id", "because_of", "failure"]), expected);
    assert_eq!(replayed(&sandbox, &rows[0]), ["Storm#breaks pass", "Door#exits unfinished"]);
    assert_eq!(replayed(&sandbox, &rows[1]), ["Storm#breaks pass", "Door#waits fail-re"]);
}

#[test]
fn ctrl_c_prints_what_was_confirmed() {
    // Victims are confirmed in the recorded order. The second waits when it has just the polluter before it.
    let first = "public class Door { @org.junit.Test public void opens() { Shop.seen++; assert !Shop.isBroken; } }";
    let second = r#"public class Roof { @org.junit.Test public void holds() throws Exception {
        java.io.File once = new java.io.File("ran-alone");
        if (Shop.seen == 0 && !Shop.isBroken) once.mkdir();
        if (Shop.seen == 0 && Shop.isBroken && once.exists()) { new java.io.File("waiting").mkdir(); Thread.sleep(600000); }
        assert !Shop.isBroken;
    } }"#;
    let tests = [("Door", first), ("Roof", second), ("Storm", BREAKS)];
    let sandbox = project(JUNIT4, "static boolean isBroken; static int seen;", &tests);
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_suitescope"));
    command.args(["flaky", "v.toml", "--rounds", "1", "--jobs", "1", "--json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let began = Instant::now();
    while !sandbox.path("waiting").exists() && child.try_wait().unwrap().is_none() {
        assert!(began.elapsed() < Duration::from_secs(120), "the second victim never waited");
        thread::sleep(Duration::from_millis(20));
    }
    Done::of(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).exits(0);
    let output = child.wait_with_output().unwrap();
    let json = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(json.contains(r#""interrupted":true"#));
    assert_eq!(lines(&rows_in(&json), &["id", "because_of"]), ["Door#opens Storm#breaks"]);
}
