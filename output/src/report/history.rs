//! What `evolve` found: each pair's counts for the summary, and its tests in the part `pair/N`.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;
use suitescope_classifier::{Category, Change, Counts, Dependence, Outcomes, Pair, Reason, Repair, Row, Rule};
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
    KillsLost,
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
            (Flag::KillsLost, row.mutants_lost > Some(0)),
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
    unkilled: Vec<Unkilled<'a>>,
    untested: Vec<UntestedLine<'a>>,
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
    mutants_lost: Option<usize>,
    mutants_gained: Option<usize>,
    changed_helpers: &'a [String],
    renamed_to: Option<&'a str>,
    renamed_from: Option<&'a str>,
    flaky: bool,
    flakiness: Option<Flakiness<'a>>,
    flags: Vec<Flag>,
    failure: Option<&'a str>,
    old_source: Option<&'a str>,
    new_source: Option<&'a str>,
}

/// What a newly failing test's outcome was found to depend on.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Flakiness<'a> {
    #[cfg_attr(test, ts(type = "FlakyKind"))]
    kind: Dependence,
    because_of: Vec<&'a str>,
}

/// A mutant of the new program that the new suite does not kill.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Unkilled<'a> {
    path: &'a str,
    line: u32,
    change: &'a str,
    code: Option<&'a str>,
    /// Whether an old test killed it. If not, it survives on a changed line.
    is_lost: bool,
}

/// A new or edited line of the program that the new suite never ran.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct UntestedLine<'a> {
    path: &'a str,
    line: u32,
    code: &'a str,
}

fn untested(pair: &Pair) -> Vec<UntestedLine<'_>> {
    let lines = pair.changed_files.iter().flatten().flat_map(|file| {
        file.missed.iter().map(|missed| UntestedLine { path: &file.file, line: missed.line, code: &missed.text })
    });
    lines.collect()
}

fn unkilled(pair: &Pair) -> Vec<Unkilled<'_>> {
    let Some(mutants) = &pair.mutants else { return Vec::new() };
    let lost: FxHashSet<&str> = mutants.lost.iter().map(|mutant| mutant.id.as_str()).collect();
    let others = mutants.survivors.iter().filter(|mutant| !lost.contains(mutant.id.as_str()));
    let all = mutants.lost.iter().chain(others).map(|mutant| Unkilled {
        path: &mutant.file,
        line: mutant.line,
        change: &mutant.change,
        code: mutant.text.as_deref(),
        is_lost: lost.contains(mutant.id.as_str()),
    });
    all.collect()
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
            mutants_lost: row.mutants_lost,
            mutants_gained: row.mutants_gained,
            changed_helpers: &row.changed_helpers,
            renamed_to: row.renamed_to.as_ref().map(|id| id.as_str()),
            renamed_from: row.renamed_from.as_ref().map(|id| id.as_str()),
            flaky: row.flaky,
            flakiness: row.flakiness.as_ref().map(|found| Flakiness {
                kind: found.kind,
                because_of: found.because_of.iter().map(|id| id.as_str()).collect(),
            }),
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
        unkilled: unkilled(pair),
        untested: untested(pair),
        tests: listed(pair).map(|row| ChangedTest::new(row, flagger.flags(row))).collect(),
    };
    Part::json(&format!("pair/{index}"), &detail)
}

/// Nearly all of a long history is tests to which nothing happened.
fn listed(pair: &Pair) -> impl Iterator<Item = &Row> {
    pair.tests.iter().filter(|row| row.is_of_note())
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
