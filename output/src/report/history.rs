//! What `evolve` found: each pair's counts for the summary, and its tests in the part `pair/N`.

use serde::Serialize;
use suitescope_classifier::{Category, Change, Counts, Outcomes, Pair, Reason, Repair, Row, Rule};
use suitescope_profile::Outcome;

use super::html::Part;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct PairSummary<'a> {
    old: &'a str,
    new: &'a str,
    /// Why the two were not compared.
    error: Option<&'a str>,
    #[cfg_attr(test, ts(type = "Counts"))]
    counts: &'a Counts,
    #[cfg_attr(test, ts(type = "Counts"))]
    moved: &'a Counts,
    /// How many tests the pair's part leaves out: they are unchanged, and pass or skip alike on both versions.
    unchanged: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct PairDetail<'a> {
    java: Option<&'a str>,
    notices: &'a [String],
    findings: Vec<Finding<'a>>,
    tests: Vec<ChangedTest<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Finding<'a> {
    #[cfg_attr(test, ts(type = "Rule"))]
    rule: Rule,
    /// Null where the pair as a whole offends.
    test: Option<&'a str>,
    detail: &'a str,
}

/// A row of `evolve --json`, with the test's source where that is known.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ChangedTest<'a> {
    id: &'a str,
    #[cfg_attr(test, ts(type = "Change"))]
    change: Change,
    #[cfg_attr(test, ts(type = "Category | null"))]
    category: Option<Category>,
    #[cfg_attr(test, ts(type = "Reason | null"))]
    reason: Option<Reason>,
    #[cfg_attr(test, ts(type = "Outcomes"))]
    outcomes: Outcomes,
    #[cfg_attr(test, ts(type = "Array<Repair>"))]
    repairs: &'a [Repair],
    branches_lost: Option<usize>,
    branches_gained: Option<usize>,
    covers_changed_code: Option<bool>,
    renamed_to: Option<&'a str>,
    renamed_from: Option<&'a str>,
    flaky: bool,
    failure: Option<&'a str>,
    old_source: Option<&'a str>,
    new_source: Option<&'a str>,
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

impl<'a> ChangedTest<'a> {
    fn new(row: &'a Row) -> Self {
        Self {
            id: &row.id,
            change: row.change,
            category: row.category,
            reason: row.reason,
            outcomes: row.outcomes,
            repairs: &row.repairs,
            branches_lost: row.branches_lost,
            branches_gained: row.branches_gained,
            covers_changed_code: row.covers_changed_code,
            renamed_to: row.renamed_to.as_ref().map(|id| id.as_str()),
            renamed_from: row.renamed_from.as_ref().map(|id| id.as_str()),
            flaky: row.flaky,
            failure: row.failure.as_deref(),
            old_source: row.old_source.as_deref(),
            new_source: row.new_source.as_deref(),
        }
    }
}

pub(super) fn part(index: usize, pair: &Pair) -> Part {
    let findings = pair.findings.iter().map(|finding| Finding {
        rule: finding.rule,
        test: finding.test.as_ref().map(|id| id.as_str()),
        detail: &finding.detail,
    });
    let detail = PairDetail {
        java: pair.java.as_deref(),
        notices: &pair.notices,
        findings: findings.collect(),
        tests: pair.tests.iter().filter(|row| is_listed(row)).map(ChangedTest::new).collect(),
    };
    Part::json(&format!("pair/{index}"), &detail)
}

/// Nearly all of a long history is tests to which nothing happened.
fn is_listed(row: &Row) -> bool {
    let Outcomes { old_on_old: before, new_on_new: after, .. } = row.outcomes;
    row.change != Change::Unchanged || row.flaky || before != after || after.is_some_and(Outcome::is_failure)
}
