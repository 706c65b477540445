//! The part `summary`: all that the overview shows, and no list that grows with the suite.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use suitescope_classifier::Evolution;
use suitescope_profile::{Build, Outcome, Profile, Test};
use suitescope_surgeon as surgeon;

use super::advice::Advice;
use super::files::FileRow;
use super::flaky::Flaky;
use super::history::PairSummary;
use super::html::Part;
use super::mutants::MutantSummary;
use super::suspects::{FailureGroup, Suspect};
use super::test_table::{asserts_nothing, gist};
use super::time::{Time, micros};
use super::totals::Totals;

/// How many rows each of the overview's lists has.
const TOP: usize = 6;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Summary<'a> {
    version: &'static str,
    run: Option<RunSummary<'a>>,
    /// How many tests `flaky` found.
    flaky: usize,
    /// How many tests both passed and failed on the same code.
    unsteady: usize,
    pairs: Vec<PairSummary<'a>>,
    /// Set where the pairs are one share of a longer history.
    shard: Option<Shard>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Shard {
    /// From 1.
    index: usize,
    count: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct RunSummary<'a> {
    name: String,
    started_ms: u64,
    /// 0 when receivers were off.
    receiver_cap: u32,
    tests: usize,
    /// With fixtures and start-up.
    micros: u64,
    #[cfg_attr(test, ts(type = "Partial<Record<Outcome, number>>"))]
    outcomes: BTreeMap<Outcome, usize>,
    retried: usize,
    totals: Totals,
    not_run: &'a [String],
    incomplete: &'a [String],
    notices: &'a [String],
    slowest: Vec<Slow<'a>>,
    failing: Vec<Failing<'a>>,
    worst_files: Vec<&'a FileRow<'a>>,
    advice: AdviceSummary<'a>,
    mutants: MutantSummary,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Slow<'a> {
    id: &'a str,
    micros: u64,
    asserts_nothing: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Failing<'a> {
    id: &'a str,
    #[cfg_attr(test, ts(type = "Outcome"))]
    outcome: Outcome,
    message: Option<String>,
    /// The likeliest of its group.
    suspect: Option<&'a Suspect<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct AdviceSummary<'a> {
    strong: usize,
    weak: usize,
    best: Vec<Advice<'a>>,
}

impl<'a> Summary<'a> {
    pub fn new(evolution: Option<&'a Evolution>, flaky: &Flaky) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            run: None,
            flaky: flaky.found(),
            unsteady: flaky.unsteady.len(),
            pairs: evolution.iter().flat_map(|evolution| &evolution.pairs).map(PairSummary::new).collect(),
            shard: evolution
                .and_then(|evolution| evolution.shard.as_ref())
                .map(|shard| Shard { index: shard.index, count: shard.count }),
        }
    }

    pub fn with_run(self, run: RunSummary<'a>) -> Self {
        Self { run: Some(run), ..self }
    }

    pub fn part(&self) -> Part {
        Part::json("summary", self)
    }
}

/// What the overview takes from the other parts.
pub(super) struct Highlights<'a> {
    pub files: &'a [FileRow<'a>],
    pub advice: &'a [surgeon::Advice],
    pub failures: &'a [FailureGroup<'a>],
    pub time: &'a Time<'a>,
    pub mutants: MutantSummary,
}

impl<'a> RunSummary<'a> {
    pub fn new(profile: &'a Profile, highlights: Highlights<'a>) -> Self {
        let Highlights { files, advice, failures, time, mutants } = highlights;
        let Profile { run, tests, .. } = profile;
        let mut outcomes = BTreeMap::new();
        for test in tests {
            *outcomes.entry(test.outcome).or_default() += 1;
        }
        let slowest = top(tests.iter(), |test| test.duration_ns).into_iter();
        let failing = top(tests.iter().filter(|test| test.outcome.is_failure()), |test| test.outcome);
        Self {
            name: title(&run.build),
            started_ms: run.started_ms,
            receiver_cap: run.receiver_cap,
            tests: tests.len(),
            micros: time.micros,
            outcomes,
            retried: tests.iter().filter(|test| test.attempts > 1).count(),
            totals: profile.totals().into(),
            not_run: &run.not_run,
            incomplete: &run.incomplete,
            notices: &run.notices,
            slowest: slowest
                .map(|test| Slow {
                    id: &test.id,
                    micros: micros(test.duration_ns),
                    asserts_nothing: asserts_nothing(test),
                })
                .collect(),
            failing: failing.into_iter().map(|test| Failing::new(test, failures)).collect(),
            worst_files: top(files.iter().filter(|file| file.missed_lines() > 0), |file| file.missed_lines()),
            advice: AdviceSummary::new(advice),
            mutants,
        }
    }
}

impl<'a> AdviceSummary<'a> {
    /// `advice` has its strong rows first.
    fn new(advice: &'a [surgeon::Advice]) -> Self {
        let (strong, weak) = advice.split_at(advice.partition_point(surgeon::Advice::is_strong));
        Self { strong: strong.len(), weak: weak.len(), best: strong.iter().take(TOP).map(Advice::new).collect() }
    }
}

impl<'a> Failing<'a> {
    fn new(test: &'a Test, failures: &'a [FailureGroup]) -> Self {
        let group = failures.iter().find(|group| group.tests.contains(&test.id.as_str()));
        let suspect = group.and_then(|group| group.suspects.first());
        Self { id: &test.id, outcome: test.outcome, message: gist(test), suspect }
    }
}

/// A version such as `1.5.0` says little without its project's name.
fn title(build: &Build) -> String {
    match &build.modules[..] {
        [only] if build.name.starts_with(|first: char| first.is_ascii_digit()) && only.name != build.name => {
            format!("{} {}", only.name, build.name)
        }
        _ => build.name.clone(),
    }
}

/// The items with the largest keys; ties stay in order.
fn top<T, Key: Ord>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> Key) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_by_key(|item| Reverse(key(item)));
    items.truncate(TOP);
    items
}
