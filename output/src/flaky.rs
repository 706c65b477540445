//! The JSON of `flaky` and `replay`, and the grouping of findings by their cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use suitescope_order::{Finding, Findings, Kind, Write};
use suitescope_profile::{Test, TestId};

use crate::read::TestRow;

/// What `flaky --json` prints.
#[derive(Serialize)]
pub struct Flaky<'f> {
    tests: Vec<Row<'f>>,
    test_runs: u64,
    interrupted: bool,
    notices: &'f [String],
}

#[derive(Serialize)]
struct Row<'f> {
    id: &'f TestId,
    kind: Kind,
    because_of: &'f [TestId],
    state: &'f [String],
    writes: &'f [Write],
    failure: &'f str,
    replay: &'f str,
}

impl<'f> Flaky<'f> {
    pub fn of(findings: &'f Findings) -> Self {
        let row = |finding: &'f Finding| {
            let Finding { id, kind, because_of, state, writes, failure, replay, .. } = finding;
            Row { id, kind: *kind, because_of, state, writes, failure, replay }
        };
        let Findings { tests, test_runs, is_interrupted, notices, .. } = findings;
        Self { tests: tests.iter().map(row).collect(), test_runs: *test_runs, interrupted: *is_interrupted, notices }
    }
}

/// What `replay --json` prints.
#[derive(Serialize)]
pub struct Replayed<'t> {
    tests: Vec<TestRow<'t>>,
}

impl<'t> Replayed<'t> {
    pub fn of(tests: &'t [Test]) -> Self {
        Self { tests: tests.iter().map(TestRow::of).collect() }
    }
}

/// The tests of one kind that have one cause. All random tests are one group.
pub struct Group<'f> {
    pub kind: Kind,
    pub because_of: &'f [TestId],
    /// Sorted by id; never empty.
    pub tests: Vec<&'f Finding>,
}

impl<'f> Group<'f> {
    /// Victims first and random tests last; within a kind, the largest first.
    pub fn all_in(findings: &'f Findings) -> Vec<Self> {
        let mut by_cause = BTreeMap::<_, Vec<_>>::new();
        for finding in &findings.tests {
            by_cause.entry((finding.kind, &finding.because_of[..])).or_default().push(finding);
        }
        let mut groups: Vec<_> =
            by_cause.into_iter().map(|((kind, because_of), tests)| Self { kind, because_of, tests }).collect();
        groups.sort_by_key(|group| (group.kind, Reverse(group.tests.len())));
        groups
    }

    /// All that any of its tests shares with the cause, each with the lines that write it.
    pub fn state(&self) -> BTreeMap<&'f str, BTreeSet<&'f Write>> {
        let mut state = BTreeMap::<&str, BTreeSet<&Write>>::new();
        for finding in &self.tests {
            for name in &finding.state {
                state.entry(name).or_default().extend(finding.writes.iter().filter(|write| write.state == *name));
            }
        }
        state
    }
}
