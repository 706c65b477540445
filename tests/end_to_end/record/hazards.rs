//! Tests cannot tell that they are measured, and nothing that finished is lost.

use std::fs;

use suitescope_needs::needs;

use super::{JUNIT_CORE, Subject};
use crate::support::{Done, JUNIT4, jdk};

fn expect_transparency(subject: &Subject) {
    subject.record(&["-Xmx48m", "-XX:+UseSerialGC", "-Xcheck:jni", JUNIT_CORE, "zoo.HazardTest"]).exits(1);
    let outcomes = subject.outcomes();
    assert_eq!(
        outcomes.iter().filter(|row| !row.ends_with(" pass")).collect::<Vec<_>>(),
        ["HazardTest#hasEndlessCauses fail-re"]
    );
    assert_eq!(outcomes.len(), 8, "a launched test has no row");
    assert_eq!(subject.work("letsLoadersGo"), ["Keeper#<init>() 2 2", "Keeper#feed() 2 2"]);
    assert_eq!(
        subject.work("launchesJUnit"),
        ["Keeper#<init>() 1 1", "Keeper#round() 1 0", "Keeper#rounds(int) 1 0", "Keeper#slip() 1 1"]
    );
    assert_eq!(subject.sandbox.counts("survivesOverflow")["zoo.Keeper#round()"].0, 3);
    let failed = subject.sandbox.json(&["tests", "--failed"]);
    assert!(failed["tests"][0]["failure"]["message"].as_str().unwrap().ends_with("x [cut, of 200000 characters]"));
}

#[test]
fn tests_cannot_tell() {
    expect_transparency(&Subject::zoo(None, &["hazards"], &[JUNIT4]));
}

#[needs(jdk8)]
#[test]
fn tests_cannot_tell_on_jdk_8() {
    let home = jdk(8);
    let subject = Subject::zoo(Some(&home), &["hazards"], &[JUNIT4]);
    expect_transparency(&subject);
    subject.record(&[JUNIT_CORE, "zoo.HazardTest$Guarded"]).exits(0);
    assert_eq!(subject.work("feeds"), ["Keeper#<init>() 1 1", "Keeper#feed() 1 1"], "under a security manager");
}

#[test]
fn a_killed_jvm_keeps_what_it_finished() {
    let subject = Subject::zoo(None, &["hazards"], &[JUNIT4]);
    let done = subject.record(&[JUNIT_CORE, "zoo.HazardTest$Dies"]).exits(128 + 9);
    assert!(done.stderr.contains("the run is incomplete"), "{}", done.stderr);
    assert_eq!(subject.outcomes(), ["HazardTest$Dies#first pass", "HazardTest$Dies#second unfinished"]);
    assert_eq!(subject.work("first"), ["Keeper#round() 2 0", "Keeper#rounds(int) 1 0"]);
}

#[test]
fn an_agent_that_cannot_record_says_so_once_and_the_tests_run() {
    let subject = Subject::zoo(None, &["counts"], &[JUNIT4]);
    subject.sandbox.write("a-file", "");
    for (options, cause) in
        [("dir=a-file", "cannot use a-file"), ("colour=red", "`colour=red`"), ("receivers=many", "`many`")]
    {
        let done = subject.launch(&[&subject.agent(options), JUNIT_CORE, "zoo.CountTest"]).exits(0);
        assert!(done.stdout.contains("OK (5 tests)") && done.stderr.contains(cause), "{done:?}");
        assert_eq!(done.stderr.lines().count(), 1);
    }
}

#[test]
fn a_disk_that_takes_no_more_costs_no_verdict() {
    let subject = Subject::zoo(None, &["counts"], &[JUNIT4]);
    let agent = subject.agent("dir=.suitescope");
    subject.launch(&[&agent, JUNIT_CORE, "zoo.CountTest"]).exits(0);
    // A limit on file size fails the same write that a full disk does, and needs no privilege.
    let mut limited = subject.sandbox.command("sh");
    limited.args(["-c", "ulimit -f 200; exec \"$@\"", "sh"]).args(subject.command(&[
        &agent,
        JUNIT_CORE,
        "zoo.CountTest",
    ]));
    let done = Done::of(&mut limited).exits(0);
    assert!(done.stdout.contains("OK (5 tests)") && done.stderr.contains("cannot write to"), "{done:?}");
    assert!(subject.sandbox.suitescope(&["tests"]).exits(0).stderr.contains("the disk may be full"));
}

/// Where it starts, by the layout in `docs/formats.md`.
fn last_finished_record(recording: &[u8]) -> usize {
    const FINISHED: u8 = 7;
    let (mut start, mut last) = (24, 0);
    while let Some(head) = recording.get(start..start + 9) {
        if head[8] == FINISHED {
            last = start;
        }
        start += 8 + u32::from_le_bytes(head[..4].try_into().unwrap()) as usize;
    }
    last
}

#[test]
fn a_cut_recording_gives_the_tests_before_the_cut() {
    let subject = Subject::zoo(None, &["counts"], &[JUNIT4]);
    subject.launch(&[&subject.agent("dir=.suitescope"), JUNIT_CORE, "zoo.CountTest"]).exits(0);
    let recording =
        fs::read_dir(subject.sandbox.path(".suitescope/recordings")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&recording).unwrap();
    fs::write(&recording, &whole[..last_finished_record(&whole) + 4]).unwrap();
    assert_eq!(subject.outcomes().iter().filter(|row| row.ends_with(" pass")).count(), 4);
    assert!(subject.sandbox.suitescope(&["tests"]).stderr.contains("has no end"));
}
