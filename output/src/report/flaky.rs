//! The part `flaky`: what `flaky` found, and the tests that the history shows to pass and fail on the same code.

use serde::Serialize;
use suitescope_order::{self as order, Findings, History, Kind, code_of};
use suitescope_profile::{Outcome, Profile};

use crate::flaky::Group;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Flaky<'a> {
    /// Null until `flaky` has run.
    search: Option<Search<'a>>,
    pub unsteady: Vec<Unsteady<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Search<'a> {
    version: &'a str,
    /// False if there is a run, and that is of other code.
    is_current: bool,
    is_interrupted: bool,
    test_runs: u64,
    notices: &'a [String],
    causes: Vec<Cause<'a>>,
}

/// The tests that are flaky for one reason, as the terminal groups them.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Cause<'a> {
    #[cfg_attr(test, ts(type = "FlakyKind"))]
    kind: Kind,
    because_of: Vec<&'a str>,
    state: Vec<&'a str>,
    writes: Vec<Write<'a>>,
    tests: Vec<FlakyTest<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct FlakyTest<'a> {
    id: &'a str,
    failure: &'a str,
    replay: &'a str,
}

/// A line that writes shared state.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Write<'a> {
    path: &'a str,
    line: u32,
    code: Option<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Unsteady<'a> {
    id: &'a str,
    /// On the latest code on which it did both.
    passes: usize,
    failures: usize,
    /// Whether that is the code of its last run.
    is_current: bool,
    /// Oldest first.
    runs: Vec<PastRun>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PastRun {
    started_ms: u64,
    /// Equal for runs of the same code.
    code: u64,
    #[cfg_attr(test, ts(type = "Outcome"))]
    outcome: Outcome,
    micros: u64,
    was_retried: bool,
}

impl<'a> Flaky<'a> {
    pub fn new(profile: Option<&Profile>, findings: Option<&'a Findings>, history: Option<&'a History>) -> Self {
        let unsteady = |history: &'a History| history.unsteady().into_iter().map(|test| Unsteady::new(&test, history));
        Self {
            search: findings.map(|findings| Search::new(profile, findings)),
            unsteady: history.into_iter().flat_map(unsteady).collect(),
        }
    }

    /// How many tests the search found.
    pub fn found(&self) -> usize {
        self.search.iter().flat_map(|search| &search.causes).map(|cause| cause.tests.len()).sum()
    }
}

impl<'a> Search<'a> {
    fn new(profile: Option<&Profile>, findings: &'a Findings) -> Self {
        Self {
            version: &findings.version,
            is_current: profile.is_none_or(|profile| findings.code == code_of(profile)),
            is_interrupted: findings.is_interrupted,
            test_runs: findings.test_runs,
            notices: &findings.notices,
            causes: Group::all_in(findings).iter().map(Cause::new).collect(),
        }
    }
}

impl<'a> Cause<'a> {
    fn new(group: &Group<'a>) -> Self {
        let state = group.state();
        let writes = state.values().flatten();
        let tests = group.tests.iter();
        Self {
            kind: group.kind,
            because_of: group.because_of.iter().map(|id| id.as_str()).collect(),
            state: state.keys().copied().collect(),
            writes: writes
                .map(|write| Write { path: &write.file, line: write.line, code: write.source.as_deref() })
                .collect(),
            tests: tests.map(|test| FlakyTest { id: &test.id, failure: &test.failure, replay: &test.replay }).collect(),
        }
    }
}

impl<'a> Unsteady<'a> {
    fn new(test: &order::Unsteady<'a>, history: &History) -> Self {
        let runs = history.of(test.id).into_iter().map(|entry| PastRun {
            started_ms: entry.started_ms,
            code: entry.code,
            outcome: entry.outcome,
            micros: entry.duration_us,
            was_retried: entry.was_retried,
        });
        let order::Unsteady { id, passes, failures, is_current, .. } = *test;
        Self { id: id.as_str(), passes, failures, is_current, runs: runs.collect() }
    }
}
