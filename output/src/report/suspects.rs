//! The part `suspects`: the groups of `why`, each suspect with its line's text.

use std::collections::BTreeMap;

use serde::Serialize;
use suitescope_explain::{self as explain, Group};
use suitescope_profile::{FileIndex, Profile};
use suitescope_source::RecordedSources;

use super::files::FileRow;
use crate::explain::rerun_command;
use crate::export::lines::Lines;

/// How many suspects of each group the page shows.
pub const SUSPECTS: usize = 10;

/// Failing tests that one fault is likely to explain.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct FailureGroup<'a> {
    pub tests: Vec<&'a str>,
    nearest_passing: Option<&'a str>,
    /// Likeliest first.
    pub suspects: Vec<Suspect<'a>>,
    /// The methods of the tests' own code that changed since they last passed; null if they are not known to have.
    changed_in_tests: Option<&'a [String]>,
    /// A command that runs the first of them again.
    rerun: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Suspect<'a> {
    method: &'a str,
    /// Its file's key.
    path: &'a str,
    /// 0 where the method has no measured lines.
    line: u32,
    code: String,
    score: f64,
    /// Whether its method changed since the tests last passed, and whether this very line did.
    is_changed: bool,
    is_edited: bool,
    is_in_stack_trace: bool,
    /// How many of the group's tests ran it, and how many passing tests.
    failing: usize,
    passing: u32,
}

pub(super) fn groups<'a>(profile: &Profile, groups: &'a [Group], files: &'a [FileRow]) -> Vec<FailureGroup<'a>> {
    let sources = RecordedSources::new(&profile.run.build, &profile.files);
    let mut texts = BTreeMap::<FileIndex, String>::new();
    for suspect in groups.iter().flat_map(|group| &group.suspects) {
        texts.entry(suspect.method.file).or_insert_with(|| sources.text(suspect.file).unwrap_or_default());
    }
    let lines: BTreeMap<_, _> = texts.iter().map(|(file, text)| (file, Lines::of(text))).collect();
    let describe = |suspect: &'a explain::Suspect| {
        let file = suspect.method.file;
        Suspect::new(suspect, &files[file as usize].key, &lines[&file])
    };
    let groups = groups.iter().map(|group| FailureGroup {
        tests: group.tests.iter().map(|test| test.id.as_str()).collect(),
        nearest_passing: group.nearest_passing.map(|test| test.id.as_str()),
        suspects: group.suspects.iter().map(describe).collect(),
        changed_in_tests: group.since.as_ref().map(|since| &since.test_methods[..]),
        rerun: rerun_command(profile, group.tests[0]),
    });
    groups.collect()
}

impl<'a> Suspect<'a> {
    fn new(suspect: &'a explain::Suspect, path: &'a str, lines: &Lines) -> Self {
        let line = suspect.line.unwrap_or(0);
        Self {
            method: &suspect.method.id,
            path,
            line,
            code: lines.quote(line),
            score: suspect.score,
            is_changed: suspect.changed == Some(true),
            is_edited: suspect.is_edited,
            is_in_stack_trace: suspect.is_in_stack_trace,
            failing: suspect.failing,
            passing: suspect.passing,
        }
    }
}
