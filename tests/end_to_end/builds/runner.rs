//! Our own runner, on each framework, with tests that hang, exit or cannot be loaded.

use std::fs;
use std::process::Stdio;

use suitescope_needs::needs;

use super::{FIXTURES, fails_with, run, signal_while_waiting, suitescope, wait_until, waiting_version};
use crate::support::{Done, JUNIT4, Sandbox, jars, jdk};

/// A sandbox whose `kiln.toml` has this framework's tests.
fn kiln(framework: &str, library: &str) -> Sandbox {
    let sandbox = Sandbox::from(&format!("{FIXTURES}/runner"));
    fs::rename(sandbox.path(framework), sandbox.path("test")).unwrap();
    sandbox.version("kiln", ".", &jars(&[library]));
    sandbox
}

#[needs(jdk8)]
#[test]
fn junit3_keeps_a_suites_decorator_after_an_exit_also_on_jdk_8() {
    let home = jdk(8);
    let (sandbox, junit) = (Sandbox::from(&format!("{FIXTURES}/runner")), jars(&["junit:junit:3.8.2"]));
    let program = sandbox.javac(Some(&home), &["main"], "program", &[]);
    sandbox.javac(Some(&home), &["junit3"], "tests", &[&[program], &junit[..]].concat());
    sandbox.write("old.toml", format!("program = ['program']\ntests = ['tests']\nclasspath = {junit:?}"));
    run(&sandbox, &["old.toml", "--java-home", &format!("old={}", home.display())]).exits(3);
    let expected = [
        "kiln.OldTest#testAssertionsAreOn fail-ae",
        "kiln.OldTest#testBefore pass",
        "kiln.OldTest#testExits unfinished",
        "kiln.OldTest#testLater pass",
        "kiln.OnceTest#testRunsOnce pass",
        "kiln.UnbuildableTest#testHeats fail-re",
    ];
    assert_eq!(sandbox.outcomes(), expected);
}

#[test]
fn junit4_goes_on_after_a_halt_and_runs_a_gathering_suite_only_by_name() {
    let sandbox = kiln("junit4", JUNIT4);
    run(&sandbox, &["kiln.toml", "--jvm-arg", "-Dglaze=a b, \"c\""]).exits(3);
    let expected = [
        "kiln.CasesTest#haltsOnTheSecond[1] pass",
        "kiln.CasesTest#haltsOnTheSecond[2] unfinished",
        "kiln.CasesTest#heats[1] pass",
        "kiln.CasesTest#heats[2] pass",
        "kiln.CasesTest#heats[3] pass",
        "kiln.FixtureTest#one unfinished",
        "kiln.FixtureTest#two unfinished",
        "kiln.NoisyTest#closesItsOutput pass",
        "kiln.NoisyTest#leavesItselfInterrupted pass",
        "kiln.NoisyTest#readsNoInput pass",
        "kiln.NoisyTest#seesItsArgument pass",
        "kiln.OnceTest#runsOnce pass",
    ];
    assert_eq!(sandbox.outcomes(), expected);

    fs::remove_file(sandbox.path("ran")).unwrap();
    run(&sandbox, &["kiln.toml", "--test-include", "*Suite"]).exits(0);
    fails_with(run(&sandbox, &["kiln.toml", "--test-include", "*.Nothing"]), 1, &["no test was recorded"]);
    fails_with(run(&sandbox, &["kiln.toml", "--jvm-arg", "-Xnonsense"]), 1, &["did not start", "-Xnonsense"]);
    assert_eq!(sandbox.outcomes(), ["kiln.OnceTest#runsOnce pass"]);
}

#[test]
fn jupiter_gets_its_engine_and_loses_nothing_to_a_hang_a_nested_exit_or_a_missing_class() {
    let sandbox = kiln("jupiter", "org.junit.jupiter:junit-jupiter-api:5.14.1");
    fs::remove_file(sandbox.path("tests/kiln/Gone.class")).unwrap();
    let done = run(&sandbox, &["kiln.toml", "--timeout", "5"]).exits(3);
    assert!(!done.stderr.contains("incomplete"), "{}", done.stderr);
    let expected = [
        "kiln.ModernTest#fails fail-ae",
        "kiln.ModernTest#hangs fail-re",
        "kiln.ModernTest#passes[1] pass",
        "kiln.ModernTest#passes[2] pass",
        "kiln.ModernTest$Doomed#neverStarts unfinished",
        "kiln.ModernTest$Sound#passes pass",
        "kiln.UnlinkedTest#needsIt fail-ce",
    ];
    assert_eq!(sandbox.outcomes(), expected);
}

#[test]
fn testng_keeps_suite_fixtures_and_dependencies_after_an_exit() {
    let sandbox = kiln("testng", "org.testng:testng:7.11.0");
    run(&sandbox, &["kiln.toml"]).exits(3);
    let expected = ["exits unfinished", "first pass", "follows pass", "isStranded skip"];
    assert_eq!(sandbox.outcomes(), expected.map(|row| format!("kiln.ChainTest#{row}")));
}

#[test]
fn the_jvm_ends_with_suitescope_however_that_ends() {
    let sandbox = waiting_version();
    let command = || suitescope(&sandbox, "", &["run", "waiting.toml"]);
    assert_eq!(signal_while_waiting(&sandbox, &mut command(), "INT"), Some(130));
    fails_with(sandbox.suitescope(&["tests"]), 1, &["no profile"]);
    assert_eq!(signal_while_waiting(&sandbox, command().env("TMPDIR", sandbox.path("")), "KILL"), None);
}

#[test]
fn a_second_command_waits_for_the_results_folder() {
    let sandbox = waiting_version();
    let mut first = suitescope(&sandbox, "", &["run", "waiting.toml"]).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| sandbox.path("pid").exists());
    let said = fs::File::create(sandbox.path("said")).unwrap();
    let mut second = suitescope(&sandbox, "", &["clean"]).stdout(Stdio::null()).stderr(said).spawn().unwrap();
    wait_until(|| fs::read_to_string(sandbox.path("said")).unwrap().contains("waiting for another suitescope"));
    assert!(second.try_wait().unwrap().is_none() && sandbox.path(".suitescope/builds").exists());
    Done::of(sandbox.command("sh").args(["-c", &format!("kill -INT {}", first.id())])).exits(0);
    assert_eq!((first.wait().unwrap().code(), second.wait().unwrap().code()), (Some(130), Some(0)));
    assert!(!sandbox.path(".suitescope").exists());
}

#[test]
fn a_sleeping_jvm_lends_its_core() {
    let sandbox = Sandbox::new();
    sandbox.write("main/Bed.java", "class Bed {}");
    // Each test waits for all the others, and there is one more of them than there are cores.
    let classes = std::thread::available_parallelism().unwrap().get() + 1;
    for number in 0..=classes {
        let body = format!(
            "new java.io.File(\"met/{number}\").mkdirs();
             while (new java.io.File(\"met\").list().length < {classes}) Thread.sleep(200);"
        );
        let test = format!("@org.junit.Test public void meets() throws Exception {{ {body} }}");
        sandbox.write(&format!("test/Nap{number}Test.java"), format!("public class Nap{number}Test {{ {test} }}"));
    }
    let version = sandbox.version("naps", ".", &jars(&[JUNIT4]));
    run(&sandbox, &[&version, "--forks", "1000", "--timeout", "60"]).exits(0);
    assert_eq!(sandbox.outcomes().len(), classes + 1);
}
