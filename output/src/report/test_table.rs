//! The parts `tests` and `failures/N`: one row for each test.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use suitescope_profile::{FileIndex, Outcome, Profile, Test, TestIndex};
use suitescope_surgeon::Suite;

use super::html::Part;
use super::work::{Work, distinct};

/// Stack traces are long, so a test's page unpacks only those of the rows around it.
const FAILURE_CHUNK: usize = 512;

/// A file, and a first and last line in it. The lines are 0 where the method was not found in the file.
type Span = (FileIndex, u32, u32);

#[derive(Serialize)]
struct Tests<'a> {
    ids: Vec<&'a str>,
    outcomes: Vec<Outcome>,
    micros: Vec<u64>,
    attempts: Vec<u32>,
    methods: Vec<usize>,
    work: &'a [u32],
    /// A position in `spans`.
    span: Vec<u32>,
    spans: Vec<Option<Span>>,
    failure_chunk: usize,
}

pub(super) fn parts(profile: &Profile, suite: &Suite, work: &Work) -> Vec<Part> {
    let Profile { tests, .. } = profile;
    let (spans, span) = distinct((0..).zip(tests).map(|(row, test)| span_of(profile, suite, row, test)));
    let table = Tests {
        ids: tests.iter().map(|test| test.id.as_str()).collect(),
        outcomes: tests.iter().map(|test| test.outcome).collect(),
        micros: tests.iter().map(|test| test.duration_ns / 1000).collect(),
        attempts: tests.iter().map(|test| test.attempts).collect(),
        methods: tests.iter().map(|test| test.calls.len()).collect(),
        work: &work.list_of_test,
        span,
        spans,
        failure_chunk: FAILURE_CHUNK,
    };
    let failures = tests.par_chunks(FAILURE_CHUNK).enumerate().map(|(chunk, tests)| {
        let rows = (chunk * FAILURE_CHUNK..).zip(tests);
        let failures: BTreeMap<_, _> = rows.filter_map(|(row, test)| Some((row, test.failure.as_ref()?))).collect();
        Part::json(&format!("failures/{chunk}"), &failures)
    });
    rayon::iter::once(Part::json("tests", &table)).chain(failures).collect()
}

/// Without its source a test still names its class's file, so that its page can say what became of that.
fn span_of(profile: &Profile, suite: &Suite, row: TestIndex, test: &Test) -> Option<Span> {
    match suite.place(row) {
        Some(place) => Some((place.file, place.first_line, place.last_line)),
        None => Some((suite.file_of(row).or_else(|| Some(profile.class_named(&test.class)?.file))?, 0, 0)),
    }
}
