//! The parts `tests` and `failures/N`: one row for each test.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use suitescope_profile::{FileIndex, Outcome, Profile, Test, TestIndex};
use suitescope_surgeon::Suite;

use super::html::Part;
use super::packing::Distinct;
use super::time::micros;
use super::work::Work;
use crate::text::cut_to;

/// Stack traces are long, so a test's page unpacks only those of the rows around it.
const FAILURE_CHUNK: usize = 512;
const GIST_LENGTH: usize = 200;

/// A table as columns: equally long arrays, but for the last four fields.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Tests<'a> {
    ids: Vec<&'a str>,
    #[cfg_attr(test, ts(type = "Array<Outcome>"))]
    outcomes: Vec<Outcome>,
    micros: Vec<u64>,
    attempts: Vec<u32>,
    /// How many program methods it ran.
    methods: Vec<usize>,
    /// Its list in the part `work`. Tests that did the same share one.
    work: Vec<u32>,
    /// Its method's source, as a position in `spans`.
    span: Vec<u32>,
    spans: Vec<Option<Span>>,
    /// By row, how a failing test's message starts.
    messages: BTreeMap<usize, String>,
    /// The rows that passed with no assertion, and expect no exception.
    unasserting: Vec<usize>,
    /// How many rows each `failures/N` part stands for.
    failure_chunk: usize,
}

/// A file, and a first and last line in it. The lines are 0 where the method was not found in the file.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Span(FileIndex, u32, u32);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Failure<'a> {
    /// The throwable's class.
    kind: &'a str,
    message: Option<&'a str>,
    stack_trace: &'a str,
}

/// By row.
pub(super) type Failures<'a> = BTreeMap<usize, Failure<'a>>;

pub(super) fn parts(profile: &Profile, suite: &Suite, work: &Work, order: &[TestIndex]) -> Vec<Part> {
    let tests: Vec<_> = order.iter().map(|&index| profile.test(index)).collect();
    let spans = Distinct::of(order.iter().map(|&index| span_of(profile, suite, index)));
    let table = Tests {
        ids: tests.iter().map(|test| test.id.as_str()).collect(),
        outcomes: tests.iter().map(|test| test.outcome).collect(),
        micros: tests.iter().map(|test| micros(test.duration_ns)).collect(),
        attempts: tests.iter().map(|test| test.attempts).collect(),
        methods: tests.iter().map(|test| test.calls.len()).collect(),
        work: order.iter().map(|&index| work.list_of_test[index as usize]).collect(),
        span: spans.positions,
        spans: spans.items,
        messages: tests.iter().enumerate().filter_map(|(row, test)| Some((row, gist(test)?))).collect(),
        unasserting: (0..tests.len()).filter(|&row| asserts_nothing(tests[row])).collect(),
        failure_chunk: FAILURE_CHUNK,
    };
    let mut parts = vec![Part::json("tests", &table)];
    parts.par_extend(tests.par_chunks(FAILURE_CHUNK).enumerate().map(|(chunk, tests)| failures_part(chunk, tests)));
    parts
}

/// The profile sorts ids as text, which has `[1000]` ahead of `[2]`.
pub(super) fn in_case_order(profile: &Profile) -> Vec<TestIndex> {
    let mut order: Vec<_> = (0..profile.tests.len() as TestIndex).collect();
    order.sort_by_cached_key(|&index| {
        let id = &profile.test(index).id;
        (id.without_case(), id.case_numbers())
    });
    order
}

pub(super) fn asserts_nothing(test: &Test) -> bool {
    test.outcome == Outcome::Pass && test.timing.is_some_and(|timing| timing.asserts == Some(false))
}

/// How a failing test's message starts, for a list.
pub(super) fn gist(test: &Test) -> Option<String> {
    let failure = test.failure.as_ref().filter(|_| test.outcome.is_failure())?;
    let message = failure.message.as_deref().map(str::trim).filter(|message| !message.is_empty());
    Some(cut_to(GIST_LENGTH, message.unwrap_or(&failure.kind)))
}

fn failures_part(chunk: usize, tests: &[&Test]) -> Part {
    let mut failures = Failures::new();
    for (row, test) in (chunk * FAILURE_CHUNK..).zip(tests) {
        if let Some(suitescope_profile::Failure { kind, message, stack_trace }) = &test.failure {
            failures.insert(row, Failure { kind, message: message.as_deref(), stack_trace });
        }
    }
    Part::json(&format!("failures/{chunk}"), &failures)
}

/// Without its source a test still names its class's file, so that its page can say what became of that.
fn span_of(profile: &Profile, suite: &Suite, row: TestIndex) -> Option<Span> {
    if let Some(place) = suite.place(row) {
        return Some(Span(place.file, place.first_line, place.last_line));
    }
    let file = suite.file_of(row).or_else(|| Some(profile.class_named(&profile.test(row).class)?.file))?;
    Some(Span(file, 0, 0))
}
