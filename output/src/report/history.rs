//! What `evolve` found: each pair's counts for the summary, and its tests in the part `pair/N`.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;
use suitescope_classifier::{Category, Change, Counts, Outcomes, Pair, Reason, Repair, Row, Rule};
use suitescope_profile::{Outcome, TestId};

use super::html::Part;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct PairSummary<'a> {
    old: &'a str,
    new: &'a str,
    /// Why the two were not compared.
    error: Option<&'a str>,
    /// Whether a run was not whole, so that an offence may have gone unseen.
    incomplete: bool,
    /// How many of the pair's tests have each flag.
    flags: BTreeMap<Flag, usize>,
    #[cfg_attr(test, ts(type = "Counts"))]
    counts: &'a Counts,
    #[cfg_attr(test, ts(type = "Counts"))]
    moved: &'a Counts,
    /// How many tests the pair's part leaves out: they are unchanged, and pass or skip alike on both versions.
    unchanged: usize,
}

/// What a reader looks for in a pair, whatever a test's category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
enum Flag {
    Regression,
    CoverageLost,
    NewlySkipped,
    Flaky,
    Moved,
}

/// Gives a pair's rows their flags. The summary's counts and the part's rows both come from here, and so agree.
struct Flagger<'a> {
    offences: FxHashSet<(Rule, &'a TestId)>,
    ran_before: FxHashSet<&'a TestId>,
}

impl<'a> Flagger<'a> {
    fn new(pair: &'a Pair) -> Self {
        let offences = pair.findings.iter().filter_map(|finding| Some((finding.rule, finding.test.as_ref()?)));
        let ran = pair.tests.iter().filter(|row| row.outcomes.old_on_old.is_some_and(|old| old != Outcome::Skip));
        Self { offences: offences.collect(), ran_before: ran.map(|row| &row.id).collect() }
    }

    fn flags(&self, row: &Row) -> Vec<Flag> {
        let breaks = |rule| self.offences.contains(&(rule, &row.id));
        let ran_before = self.ran_before.contains(row.renamed_from.as_ref().unwrap_or(&row.id));
        let flags = [
            (Flag::Regression, breaks(Rule::Regression)),
            (Flag::CoverageLost, breaks(Rule::CoverageLost) || row.branches_lost > Some(0)),
            (Flag::NewlySkipped, ran_before && row.outcomes.new_on_new == Some(Outcome::Skip)),
            (Flag::Flaky, row.flaky),
            (Flag::Moved, row.is_moved()),
        ];
        flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect()
    }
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
    flags: Vec<Flag>,
    failure: Option<&'a str>,
    old_source: Option<&'a str>,
    new_source: Option<&'a str>,
}

impl<'a> PairSummary<'a> {
    pub fn new(pair: &'a Pair) -> Self {
        let flagger = Flagger::new(pair);
        let mut flags = BTreeMap::new();
        for flag in listed(pair).flat_map(|row| flagger.flags(row)) {
            *flags.entry(flag).or_default() += 1;
        }
        Self {
            old: &pair.old,
            new: &pair.new,
            error: pair.error.as_deref(),
            incomplete: !pair.incomplete.is_empty(),
            flags,
            counts: &pair.counts,
            moved: &pair.moved,
            unchanged: pair.tests.len() - listed(pair).count(),
        }
    }
}

impl<'a> ChangedTest<'a> {
    fn new(row: &'a Row, flags: Vec<Flag>) -> Self {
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
            flags,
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
    let flagger = Flagger::new(pair);
    let detail = PairDetail {
        java: pair.java.as_deref(),
        notices: &pair.notices,
        findings: findings.collect(),
        tests: listed(pair).map(|row| ChangedTest::new(row, flagger.flags(row))).collect(),
    };
    Part::json(&format!("pair/{index}"), &detail)
}

/// Nearly all of a long history is tests to which nothing happened.
fn listed(pair: &Pair) -> impl Iterator<Item = &Row> {
    pair.tests.iter().filter(|row| {
        let Outcomes { old_on_old: before, new_on_new: after, .. } = row.outcomes;
        row.change != Change::Unchanged || row.flaky || before != after || after.is_some_and(Outcome::is_failure)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(id: &str, old_on_old: Option<Outcome>, new_on_new: Option<Outcome>) -> Row {
        Row { id: id.into(), outcomes: Outcomes { old_on_old, new_on_new, ..Outcomes::default() }, ..Row::default() }
    }

    #[test]
    fn a_test_is_newly_skipped_only_if_it_ran_before_under_any_name() {
        let (pass, skip) = (Some(Outcome::Pass), Some(Outcome::Skip));
        let pair = Pair::of(vec![
            row("A#disabled", pass, skip),
            row("A#stillDisabled", skip, skip),
            row("A#bornDisabled", None, skip),
            Row { renamed_to: Some("A#renamed".into()), ..row("A#named", pass, None) },
            Row { renamed_from: Some("A#named".into()), ..row("A#renamed", None, skip) },
        ]);
        let flagger = Flagger::new(&pair);
        let flags: Vec<_> = pair.tests.iter().map(|row| flagger.flags(row)).collect();
        let expected = [&[Flag::NewlySkipped][..], &[], &[], &[Flag::Moved], &[Flag::NewlySkipped, Flag::Moved]];
        assert_eq!(flags, expected);
    }
}
