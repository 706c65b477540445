//! Statuses are those of a fresh JVM, on every framework. Each line of a fixture lists its mutants after `//:`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use suitescope_needs::needs;

use super::{FIXTURES, field, mutants};
use crate::support::{JUNIT4, JUPITER, Sandbox, jars, jdk};

/// Gives the answer and the warnings.
#[track_caller]
fn check(sandbox: &Sandbox, options: &[&str]) -> (Value, String) {
    let done = sandbox.suitescope(&[&["mutate", "mill.toml", "--json"], options].concat()).exits(0);
    let answer: Value = serde_json::from_str(&done.stdout).unwrap();
    let line =
        |it: &Value| format!("{}:{} {} {}", field(it, "file"), it["line"], field(it, "operator"), field(it, "status"));
    let mut found: Vec<_> = mutants(&answer).iter().map(line).collect();
    let mut marked = Vec::new();
    for file in fs::read_dir(sandbox.path("main/mill")).unwrap().map(Result::unwrap) {
        for (number, line) in (1..).zip(fs::read_to_string(file.path()).unwrap().lines()) {
            let listed = line.split_once("//: ").into_iter().flat_map(|(_, list)| list.split(", "));
            marked.extend(listed.map(|mutant| format!("mill/{}:{number} {mutant}", file.file_name().display())));
        }
    }
    found.sort();
    marked.sort();
    assert_eq!(found, marked, "{}", done.stderr);
    (answer, done.stderr)
}

fn fixture(name: &str) -> Sandbox {
    let sandbox = Sandbox::from(&format!("{FIXTURES}/{name}"));
    sandbox.version("mill", ".", &jars(&[JUNIT4]));
    sandbox
}

#[test]
fn what_a_test_or_a_mutant_leaves_behind_decides_no_status() {
    let sandbox = fixture("state");
    // The recording runs in the project's folder, and what it leaves there is in every copy.
    sandbox.suitescope(&["run", "mill.toml"]).exits(0);
    fs::remove_file(sandbox.path("receipt")).unwrap();
    let (answer, warnings) = check(&sandbox, &["--jobs", "1", "--matrix", "--ignore", "receipt"]);
    assert_eq!(answer["not_passing"], json!(["mill.StateTest#passesOnlyAfterOpens"]));
    assert!(warnings.contains("passesOnlyAfterOpens fails with java.lang.AssertionError"), "{warnings}");
    let dropped = mutants(&answer).iter().find(|it| field(it, "method").contains("#file(")).unwrap();
    assert_eq!(dropped["killed_by"], json!(["mill.StateTest#files", "mill.StateTest#filesForAWhile"]));
    assert!(sandbox.path("deeds.txt").exists() && !sandbox.path("receipt").exists());
}

#[test]
fn a_mutant_that_loops_blocks_halts_or_fills_the_heap_costs_only_itself() {
    let sandbox = fixture("endings");
    check(&sandbox, &["--jobs", "2", "--jvm-arg=-Xmx64m"]);

    let gated = sandbox.suitescope(&["mutate", "mill.toml", "--jvm-arg=-Xmx64m", "--min-score", "0.9"]).exits(3);
    let survivor = "mill/Gears.java:25  super.trimToSize(); //: void-call survived\n    \
                    the call to trimToSize was dropped (void-call; reached by EndingsTest#meshes)";
    assert!(gated.stdout.contains(survivor), "{}", gated.stdout);
}

#[test]
fn a_long_test_reaches_both_its_early_and_its_late_sites() {
    check(&fixture("long"), &[]);
}

/// Checks the statuses, and which one test kills.
#[track_caller]
fn check_framework(folder: &str, library: &str, home: Option<&Path>, killer: &str) {
    let (sandbox, libraries) = (Sandbox::from(&format!("{FIXTURES}/frameworks")), jars(&[library]));
    let program = sandbox.javac(home, &["main"], "program", &[]);
    sandbox.javac(home, &[folder], "tests", &[&[program], &libraries[..]].concat());
    let java_home = home.map(|home| format!("java-home = {home:?}")).unwrap_or_default();
    sandbox.write(
        "mill.toml",
        format!("program = ['program']\ntests = ['tests']\nclasspath = {libraries:?}\n{java_home}"),
    );
    let (answer, _) = check(&sandbox, &["--matrix", "--jobs", "1"]);
    let killers = answer["tests"].as_array().unwrap().iter().filter(|test| test["kills"] != 0);
    assert_eq!(killers.collect::<Vec<_>>(), [&json!({"id": killer, "kills": 2, "sole_kills": 2})]);
}

#[needs(jdk8)]
#[test]
fn junit3_is_mutated_on_jdk_8() {
    check_framework("junit3", "junit:junit:3.8.2", Some(&jdk(8)), "mill.TollTest#testShares");
}

#[needs(jdk25)]
#[test]
fn jupiters_overloads_and_inherited_nested_classes_are_told_apart_on_jdk_25() {
    check_framework("jupiter", JUPITER, Some(&jdk(25)), "mill.TollTest#shares(int)");
}

#[test]
fn a_test_of_testng_does_not_kill_through_its_prerequisite() {
    check_framework("testng", "org.testng:testng:7.10.2", None, "mill.TollTest#shares");
}

#[test]
fn a_method_that_is_too_long_for_all_its_mutants_gets_them_in_parts() {
    let sandbox = Sandbox::new();
    // Each line takes 4 bytes as it is, and 8 with its mutant.
    let lines = "a = a + b;\n".repeat(9000);
    sandbox.write("main/Sum.java", format!("class Sum {{ static int of(int a, int b) {{\n{lines}return -a; }} }}"));
    let test = "@org.junit.Test public void sums() { org.junit.Assert.assertEquals(-1, Sum.of(1, 0)); }";
    sandbox.write("test/SumTest.java", format!("public class SumTest {{ {test} }}"));
    let answer = sandbox.json(&["mutate", &sandbox.version("sum", ".", &jars(&[JUNIT4]))]);
    assert_eq!(answer["counts"], json!({"killed": 2, "timed-out": 0, "survived": 9000, "not-covered": 0}));
}

#[test]
fn a_modules_mutants_are_killed_by_the_tests_of_another() {
    let sandbox = Sandbox::from("tests/fixtures/builds/reactor");
    let answer = sandbox.json(&["mutate", "--matrix"]);
    let of_deck = mutants(&answer).iter().rfind(|mutant| field(mutant, "file") == "ferry/deck/Deck.java").unwrap();
    assert_eq!(of_deck["killed_by"], json!(["ferry.deck.DeckTest#measures", "ferry.port.PortTest#charges"]));
    assert_eq!(answer["counts"], json!({"killed": 4, "timed-out": 0, "survived": 0, "not-covered": 0}));
    assert_eq!(answer["not_passing"], json!(["ferry.deck.DeckTest#fails"]));
}
