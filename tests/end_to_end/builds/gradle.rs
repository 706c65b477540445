//! A Gradle build in both DSLs, with a daemon, both caches, test fixtures, and settings that must reach the tests.

use std::fs;
use std::path::Path;
use std::process::Command;

use suitescope_needs::needs;

use super::{FIXTURES, edit, fails_with, impacted, measured_files, suitescope, under_our_runner};
use crate::support::{Done, Sandbox};

const OUTCOMES: [&str; 4] = [
    "mill.StonesTest#fails fail-ae",
    "mill.StonesTest#grinds pass",
    "mill.bakery.BakeryTest#bakes pass",
    "mill.bakery.BakeryTest#seesTheSettings pass",
];

/// A Gradle home of the tests' own, so that stopping its daemon stops nobody else's.
struct Home;

impl Home {
    fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("GRADLE_USER_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("gradle"))
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        Done::of(self.enter(Command::new("gradle").arg("--stop")));
    }
}

/// One test, since a daemon takes far longer to start than any of these builds.
#[needs(gradle)]
#[test]
fn gradle_really_runs_its_tests_and_keeps_no_agent() {
    let (sandbox, home) = (Sandbox::from(&format!("{FIXTURES}/gradle")), Home);
    let run = |args: &[&str]| Done::of(home.enter(&mut suitescope(&sandbox, "", &[&["run"], args].concat())));
    for _ in 0..2 {
        run(&[]).exits(3);
        assert_eq!(sandbox.outcomes(), OUTCOMES);
    }
    let log = fs::read_to_string(sandbox.path(".suitescope/builds/logs/tests.log")).unwrap();
    assert!(log.contains("Reusing configuration cache"), "{log}");
    assert_eq!(measured_files(&sandbox), ["mill/Stones.java", "mill/bakery/Bakery.java"]);
    assert_eq!(sandbox.counts("bakes")["mill.Stones#flour(int)"], (1, 0));

    edit(&sandbox, "bakery/src/main/java/mill/bakery/Bakery.java", " / 2", " >> 1");
    assert_eq!(impacted(home.enter(&mut suitescope(&sandbox, "", &["run"])), 3), Some((2, 2)));
    assert_eq!(sandbox.outcomes(), OUTCOMES);

    run(&["--test-include", "*.BakeryTest"]).exits(0);
    assert_eq!(sandbox.outcomes(), OUTCOMES[2..]);
    run(&["--", "env", "gradle", ":bakery:test", "--tests", "*.bakes"]).exits(0);
    assert_eq!(sandbox.outcomes(), OUTCOMES[2..3]);
    run(&["--", "gradle", ":stones:test"]).exits(1);
    assert_eq!(under_our_runner(home.enter(&mut suitescope(&sandbox, "", &[]))), OUTCOMES);

    let plain =
        Done::of(home.enter(&mut sandbox.command("gradle")).args([":bakery:test", "--rerun", "--info"])).exits(0);
    assert!(plain.stdout.contains("Gradle Test Executor") && !plain.stdout.contains("-agentpath"), "{}", plain.stdout);

    sandbox.write("bakery/src/main/java/Broken.java", "class Broken { Missing missing; }");
    fails_with(run(&[]), 1, &["does not build with Gradle", "Broken.java"]);
}
