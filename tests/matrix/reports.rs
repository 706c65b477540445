//! Reads a build's JUnit XML reports into one verdict for each test.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use roxmltree::{Document, Node};
use walkdir::{DirEntry, WalkDir};

use crate::tally::Verdict;

/// TestNG writes its own copy of the results here, inside Surefire's folder.
const TESTNG_COPIES: &str = "junitreports";

pub struct Reported {
    pub name: Name,
    pub verdict: Verdict,
}

/// What a report calls a test.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    /// What the report file is about: mostly the class that was run. It tells apart the heirs of a nested class.
    pub suite: String,
    pub class: String,
    test: String,
}

/// The tests in all reports under a folder. One that several executions or tasks report keeps its worst verdict.
pub fn read(folder: &Path) -> Vec<Reported> {
    let mut tests = BTreeMap::new();
    for file in files(folder) {
        for (name, verdict) in last_attempts(file.path()) {
            let worst = tests.entry(name).or_insert(verdict);
            *worst = verdict.max(*worst);
        }
    }
    tests.into_iter().map(|(name, verdict)| Reported { name, verdict }).collect()
}

/// Removes the reports under a folder, so that the next build's stand alone.
pub fn remove(folder: &Path) {
    for file in files(folder) {
        fs::remove_file(file.path()).unwrap();
    }
}

fn files(folder: &Path) -> Vec<DirEntry> {
    let entries = WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != TESTNG_COPIES);
    entries.map(Result::unwrap).filter(is_report).collect()
}

fn is_report(entry: &DirEntry) -> bool {
    entry.file_name().to_str().is_some_and(|name| name.starts_with("TEST-") && name.ends_with(".xml"))
}

/// The tests of one report. Gradle's test-retry and TestNG's analysers list each attempt, in order.
fn last_attempts(file: &Path) -> BTreeMap<Name, Verdict> {
    let text = fs::read_to_string(file).unwrap();
    let report = Document::parse(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let suite = report.root_element();
    let attribute = |node: Node, name| node.attribute(name).unwrap_or_default().to_owned();
    let mut tests = BTreeMap::new();
    for case in suite.children().filter(|node| node.has_tag_name("testcase")) {
        let name = Name {
            suite: attribute(suite, "name"),
            class: attribute(case, "classname"),
            test: attribute(case, "name"),
        };
        let earlier = tests.insert(name, verdict(case));
        // Nothing retries a test that has passed.
        assert!(earlier != Some(Verdict::Passed), "{} has two tests of one name: rename one", file.display());
    }
    tests
}

/// Surefire lists a rerun test once, with its other attempts as `flakyFailure` or `rerunFailure`, which do not count.
fn verdict(case: Node) -> Verdict {
    let has = |tag| case.children().any(|child| child.has_tag_name(tag));
    if has("failure") || has("error") {
        Verdict::Failed
    } else if has("skipped") {
        Verdict::Skipped
    } else {
        Verdict::Passed
    }
}
