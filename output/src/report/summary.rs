//! The part `summary`: all that the overview shows, and no list that grows with the suite.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use suitescope_classifier::Evolution;
use suitescope_profile::{Build, Outcome, Profile, Test, Totals};

use super::files::FileRow;
use super::history::PairSummary;
use crate::compare::AdviceRow;

/// How many rows each of the overview's lists has.
const TOP: usize = 6;
const MESSAGE_LENGTH: usize = 300;

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    version: &'static str,
    run: Option<RunSummary<'a>>,
    pairs: Vec<PairSummary<'a>>,
    /// Which shard of how many the pairs are, where they are not the whole history.
    shard: Option<(usize, usize)>,
}

#[derive(Serialize)]
pub(super) struct RunSummary<'a> {
    name: String,
    started_ms: u64,
    receiver_cap: u32,
    tests: usize,
    duration_ms: f64,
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
}

#[derive(Serialize)]
struct Slow<'a> {
    id: &'a str,
    duration_ms: f64,
}

#[derive(Serialize)]
struct Failing<'a> {
    id: &'a str,
    outcome: Outcome,
    message: Option<String>,
}

#[derive(Serialize)]
struct AdviceSummary<'a> {
    strong: usize,
    weak: usize,
    best: &'a [AdviceRow<'a>],
}

impl<'a> Summary<'a> {
    pub fn new(run: Option<RunSummary<'a>>, evolution: Option<&'a Evolution>) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            run,
            pairs: evolution.iter().flat_map(|evolution| &evolution.pairs).map(PairSummary::new).collect(),
            shard: evolution.and_then(|evolution| evolution.shard.as_ref()).map(|shard| (shard.index, shard.count)),
        }
    }
}

impl<'a> RunSummary<'a> {
    /// `advice` has its strong rows first.
    pub fn new(profile: &'a Profile, files: &'a [FileRow<'a>], advice: &'a [AdviceRow<'a>]) -> Self {
        let Profile { run, tests, .. } = profile;
        let (mut outcomes, mut totals) = (BTreeMap::new(), Totals::default());
        tests.iter().for_each(|test| *outcomes.entry(test.outcome).or_default() += 1);
        files.iter().for_each(|file| totals += file.totals);
        let slowest = top(tests.iter(), |test| test.duration_ns).into_iter();
        let failing = top(tests.iter().filter(|test| test.outcome.is_failure()), |test| test.outcome);
        let strong = advice.iter().take_while(|row| row.strength == "strong").count();
        Self {
            name: title(&run.build),
            started_ms: run.started_ms,
            receiver_cap: run.receiver_cap,
            tests: tests.len(),
            duration_ms: milliseconds(tests.iter().map(|test| test.duration_ns).sum()),
            outcomes,
            retried: tests.iter().filter(|test| test.attempts > 1).count(),
            totals,
            not_run: &run.not_run,
            incomplete: &run.incomplete,
            notices: &run.notices,
            slowest: slowest.map(|test| Slow { id: &test.id, duration_ms: milliseconds(test.duration_ns) }).collect(),
            failing: failing.into_iter().map(Failing::new).collect(),
            worst_files: top(files.iter().filter(|file| missed_lines(file) > 0), |file| missed_lines(file)),
            advice: AdviceSummary { strong, weak: advice.len() - strong, best: &advice[..strong.min(TOP)] },
        }
    }
}

impl<'a> Failing<'a> {
    fn new(test: &'a Test) -> Self {
        let message = test.failure.as_ref().map(|failure| failure.message.as_ref().unwrap_or(&failure.kind));
        let message = message.map(|message| message.chars().take(MESSAGE_LENGTH).collect());
        Self { id: &test.id, outcome: test.outcome, message }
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

fn missed_lines(file: &FileRow) -> u64 {
    file.totals.lines.missed()
}

fn milliseconds(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1e6
}
