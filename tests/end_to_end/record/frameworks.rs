//! Each framework's tests get their ids, their outcomes and their own work.

use std::path::Path;

use suitescope_needs::needs;

use super::{CONSOLE, JUNIT_CORE, Subject};
use crate::support::{JUNIT4, JUPITER, jdk};

const FEEDING: [&str; 3] = ["Keeper#<init>() 1 1", "Keeper#feed() 1 1", "Keeper#wash() 1 1"];

fn expect_junit3(subject: &Subject) {
    assert_eq!(
        subject.outcomes(),
        [
            "OldTest#testFeeds pass",
            "OldTest#testMiscounts fail-ae",
            "OldTest$Unbuildable#testNever fail-ce",
            "OldTest$Unprepared#testNever fail-re"
        ]
    );
    assert_eq!(subject.work("testFeeds"), ["Keeper#<init>() 1 1", "Keeper#feed() 2 1"]);
    assert_eq!(subject.before_assertion("testFeeds", "zoo.Keeper#feed()"), 1);
}

#[test]
fn junit3() {
    let subject = Subject::zoo(None, &["junit3"], &["junit:junit:3.8.2"]);
    subject.record(&["junit.textui.TestRunner", "zoo.OldTest"]).exits(1);
    expect_junit3(&subject);
}

#[test]
fn junit3_under_vintage_is_recorded_once() {
    let subject = Subject::zoo(None, &["junit3"], &[JUPITER]);
    subject.record(&[&CONSOLE[..], &["-c", "zoo.OldTest"]].concat()).exits(1);
    expect_junit3(&subject);
    assert!(subject.sandbox.json(&["tests"])["tests"].as_array().unwrap().iter().all(|test| test["attempts"] == 1));
}

fn expect_junit4(home: Option<&Path>, junit: &str) {
    let subject = Subject::zoo(home, &["junit4"], &[junit]);
    let nested = ["Rows", "Untidy", "Shelved", "Invalid"].map(|name| format!("zoo.FourTest${name}"));
    subject.record(&[&[JUNIT_CORE, "zoo.FourTest"], &nested.each_ref().map(String::as_str)[..]].concat()).exits(1);
    assert_eq!(
        subject.outcomes(),
        [
            "FourTest#feeds pass",
            "FourTest#later skip",
            "FourTest#missesAMethod fail-ce",
            "FourTest#slips fail-re",
            "FourTest#staysUp fail-ae",
            "FourTest#visitsTheRuin fail-re",
            "FourTest#visitsTheRuinAgain fail-re",
            "FourTest$Invalid#one fail-re",
            "FourTest$Rows#walks[1] pass",
            "FourTest$Rows#walks[2] pass",
            "FourTest$Shelved#one skip",
            "FourTest$Untidy#passesFirst fail-ae",
        ]
    );
    assert_eq!(subject.work("feeds"), FEEDING);
    assert_eq!(subject.work("walks[2]"), ["Keeper#round() 9 0", "Keeper#rounds(int) 1 0"]);
    assert_eq!(subject.work("walks"), ["Keeper#round() 13 0", "Keeper#rounds(int) 2 0"]);
}

#[test]
fn junit4() {
    expect_junit4(None, JUNIT4);
}

#[needs(jdk8)]
#[test]
fn junit4_that_builds_instances_early_on_jdk_8() {
    let home = jdk(8);
    expect_junit4(Some(&home), "junit:junit:4.11");
    expect_junit4(Some(&home), "junit:junit:4.4");
}

fn expect_jupiter(subject: &Subject, class: &str) {
    subject.record(&[&CONSOLE[..], &["-c", class]].concat()).exits(1);
    assert_eq!(
        subject.outcomes(),
        [
            "FiveTest#assumes skip",
            "FiveTest#dynamic[1] pass",
            "FiveTest#feeds pass",
            "FiveTest#hasNoRows(java.lang.String) fail-re",
            "FiveTest#later skip",
            "FiveTest#walks(int[])[1] pass",
            "FiveTest#walks(int[])[2] pass",
            "FiveTest$Inside#slips fail-re",
        ]
    );
    assert_eq!(subject.work("feeds"), FEEDING);
    assert_eq!(subject.before_assertion("dynamic[1]", "zoo.Keeper#round()"), 2);
}

#[test]
fn jupiter_alone_and_in_a_suite() {
    let subject = Subject::zoo(None, &["jupiter", "suite"], &[JUPITER]);
    expect_jupiter(&subject, "zoo.FiveTest");
    expect_jupiter(&subject, "zoo.Everything");
}

#[needs(jdk25)]
#[test]
fn junit6_on_jdk_25() {
    let home = jdk(25);
    let console = "org.junit.platform:junit-platform-console-standalone:6.0.1";
    expect_jupiter(&Subject::zoo(Some(&home), &["jupiter"], &[console]), "zoo.FiveTest");
}

#[test]
fn testng() {
    for version in ["org.testng:testng:7.11.0", "org.testng:testng:6.14.3"] {
        let subject = Subject::zoo(None, &["testng"], &[version]);
        subject.record(&["org.testng.TestNG", "-usedefaultlisteners", "false", "-testclass", "zoo.NgTest"]);
        assert_eq!(
            subject.outcomes(),
            [
                "NgTest#feeds pass",
                "NgTest#flaky pass",
                "NgTest#getsUp skip",
                "NgTest#slips fail-re",
                "NgTest#staysUp fail-ae",
                "NgTest#walks(int)[1] pass",
                "NgTest#walks(int)[2] pass",
                "NgTest$Made#each[1] pass",
                "NgTest$Made#each[2] pass",
            ],
            "{version}"
        );
        assert_eq!(subject.work("feeds"), FEEDING);
        assert_eq!(subject.sandbox.json(&["tests"])["tests"][1]["attempts"], 2);
        assert_eq!(subject.sandbox.counts("flaky")["zoo.Keeper#round()"].0, 2, "the last attempt's figures");
    }
}
