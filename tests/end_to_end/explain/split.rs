//! Over all parts, the build runs each test once: nested and inherited ones too, and one that is newer than the profile.

use std::fs;

use suitescope_needs::needs;

use crate::support::Sandbox;

const MAVEN: [&str; 4] = ["mvn", "-q", "-B", "test"];
const NEWCOMER: &str = "package pick; class NewTest { @org.junit.jupiter.api.Test void arrives() {} }";

/// `option` takes the part's file.
fn check(sandbox: &Sandbox, build: &[&str], format: &str, option: &str) {
    // The ids are the same under every build, and Maven starts sooner.
    sandbox.suitescope(&[&["run", "--"], &MAVEN[..]].concat()).exits(0);
    let mut expected = sandbox.outcomes();
    expected.push("pick.NewTest#arrives pass".into());
    expected.sort();
    sandbox.write("src/test/java/pick/NewTest.java", NEWCOMER);

    let mut ran = Vec::new();
    for part in ["1", "2"] {
        sandbox
            .write("part.txt", sandbox.suitescope(&["split", "2", "--part", part, "--format", format]).exits(0).stdout);
        sandbox.suitescope(&[&["run", "--dir", part, "--"], build, &[option]].concat()).exits(0);
        let tests = sandbox.json(&["tests", "--dir", part])["tests"].take();
        ran.extend(tests.as_array().unwrap().iter().map(|test| format!("{} pass", test["id"].as_str().unwrap())));
    }
    ran.sort();
    assert_eq!(ran, expected);
}

#[test]
fn surefire_runs_each_test_in_one_part_though_the_pom_has_includes() {
    let sandbox = Sandbox::from("tests/fixtures/selection");
    let pom = fs::read_to_string(sandbox.path("pom.xml")).unwrap();
    let version = "<version>${surefire.version}</version>";
    assert!(pom.contains(version));
    let includes = "<configuration><includes><include>**/*Test.java</include></includes></configuration>";
    sandbox.write("pom.xml", pom.replace(version, &format!("{version}{includes}")));
    check(&sandbox, &MAVEN, "surefire", "-Dsurefire.includesFile=part.txt");
}

#[needs(gradle)]
#[test]
fn gradle_runs_each_test_in_one_part() {
    let build = ["gradle", "test", "--no-daemon"];
    check(&Sandbox::from("tests/fixtures/selection"), &build, "gradle", "--init-script=part.txt");
}
