//! The part `flaky`: what `flaky` found, and the tests that the history shows to pass and fail on the same code.

use serde::Serialize;
use suitescope_order::{self as order, Findings, History, Kind, code_of};
use suitescope_profile::{Outcome, Profile};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Flaky<'a> {
    /// Null until `flaky` has run.
    pub search: Option<Search<'a>>,
    pub unsteady: Vec<Unsteady<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Search<'a> {
    version: &'a str,
    /// Whether it was of the code of the run.
    is_current: bool,
    is_interrupted: bool,
    test_runs: u64,
    notices: &'a [String],
    pub tests: Vec<FlakyTest<'a>>,
}

/// A row of `flaky --json`, with what the terminal adds.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct FlakyTest<'a> {
    id: &'a str,
    #[cfg_attr(test, ts(type = "FlakyKind"))]
    kind: Kind,
    because_of: Vec<&'a str>,
    state: &'a [String],
    writes: Vec<Write<'a>>,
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
    pub fn new(profile: &Profile, findings: Option<&'a Findings>, history: Option<&'a History>) -> Self {
        let unsteady = |history: &'a History| history.unsteady().into_iter().map(|test| Unsteady::new(&test, history));
        Self {
            search: findings.map(|findings| Search::new(profile, findings)),
            unsteady: history.into_iter().flat_map(unsteady).collect(),
        }
    }
}

impl<'a> Search<'a> {
    fn new(profile: &Profile, findings: &'a Findings) -> Self {
        Self {
            version: &findings.version,
            is_current: findings.code == code_of(profile),
            is_interrupted: findings.is_interrupted,
            test_runs: findings.test_runs,
            notices: &findings.notices,
            tests: findings.tests.iter().map(FlakyTest::new).collect(),
        }
    }
}

impl<'a> FlakyTest<'a> {
    fn new(finding: &'a order::Finding) -> Self {
        let writes = finding.writes.iter();
        Self {
            id: &finding.id,
            kind: finding.kind,
            because_of: finding.because_of.iter().map(|id| id.as_str()).collect(),
            state: &finding.state,
            writes: writes
                .map(|write| Write { path: &write.file, line: write.line, code: write.source.as_deref() })
                .collect(),
            failure: &finding.failure,
            replay: &finding.replay,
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
