//! What `evolve` found: each pair's counts for the summary, and its tests in the part `pair/N`.

use serde::Serialize;
use suitescope_classifier::{Change, Counts, Finding, Pair, Row};
use suitescope_profile::Outcome;

use super::html::Part;

#[derive(Serialize)]
pub(super) struct PairSummary<'a> {
    old: &'a str,
    new: &'a str,
    error: Option<&'a str>,
    counts: &'a Counts,
    moved: &'a Counts,
    /// How many tests the pair's part leaves out.
    unchanged: usize,
}

#[derive(Serialize)]
struct PairDetail<'a> {
    java: Option<&'a str>,
    notices: &'a [String],
    findings: &'a [Finding],
    tests: Vec<&'a Row>,
}

impl<'a> PairSummary<'a> {
    pub fn new(pair: &'a Pair) -> Self {
        Self {
            old: &pair.old,
            new: &pair.new,
            error: pair.error.as_deref(),
            counts: &pair.counts,
            moved: &pair.moved,
            unchanged: pair.tests.iter().filter(|row| !is_listed(row)).count(),
        }
    }
}

pub(super) fn part((index, pair): (usize, &Pair)) -> Part {
    let tests = pair.tests.iter().filter(|row| is_listed(row)).collect();
    let detail = PairDetail { java: pair.java.as_deref(), notices: &pair.notices, findings: &pair.findings, tests };
    Part::json(&format!("pair/{index}"), &detail)
}

/// Nearly all of a long history is tests to which nothing happened.
fn is_listed(row: &Row) -> bool {
    let (old, new) = (row.outcomes.old_on_old, row.outcomes.new_on_new);
    row.change != Change::Unchanged || row.flaky || old != new || new.is_some_and(Outcome::is_failure)
}
