//! Applies the rules that `--fail-on` can enforce. Renames are followed, and a newly skipped test counts as deleted.

use suitescope_bytecode::normal::Detail;
use suitescope_profile::Outcome;

use crate::difference::{Difference, Match};
use crate::result::{Finding, Row};
use crate::words::{Change, Rule};

/// `rows` are in the order of the difference's tests, and `lost` counts the branches that only an old test covers.
pub(crate) fn of<'s, 'p>(
    difference: &Difference<'s, 'p>,
    rows: &[Row],
    program_changed: bool,
    lost: impl Fn(&Match<'s, 'p>) -> Option<usize>,
) -> Vec<Finding> {
    let tests = || difference.tests.iter().zip(rows);
    let mut findings: Vec<_> = tests().filter_map(|(test, row)| offence(difference, test, row, &lost)).collect();
    if program_changed && !tests().any(|(test, row)| tests_the_change(difference, test, row)) {
        let detail = "the program changed, and no added or modified test passes on it while failing on the old one";
        findings.push(Finding { rule: Rule::UntestedChange, test: None, detail: detail.into() });
    }
    findings.sort();
    findings
}

/// The rule that one test breaks.
fn offence<'s, 'p>(
    difference: &Difference,
    test: &Match<'s, 'p>,
    row: &Row,
    lost: impl Fn(&Match<'s, 'p>) -> Option<usize>,
) -> Option<Finding> {
    let finding = |rule, detail| Some(Finding { rule, test: Some(row.id.clone()), detail });
    let failure = row.failure.as_deref().and_then(|failure| failure.lines().next()).unwrap_or("it failed");
    if difference.is_regression(test) && !row.flaky {
        return finding(Rule::Regression, failure.into());
    }
    if !difference.is_dropped(test) {
        return None;
    }
    let how = if test.new.is_some() || test.renamed.is_some() { "now skipped" } else { "deleted" };
    match row.outcomes.old_on_new? {
        Outcome::FailAe | Outcome::FailRe => finding(Rule::HardToFix, format!("{how}; it would fail with {failure}")),
        Outcome::Pass => {
            let count = lost(test).filter(|&count| count > 0)?;
            let branches = if count == 1 { "branch" } else { "branches" };
            finding(Rule::CoverageLost, format!("{how}; it covers {count} {branches} that no passing test does"))
        }
        _ => None,
    }
}

/// Whether it is new code that tells the two programs apart.
fn tests_the_change(difference: &Difference, test: &Match, row: &Row) -> bool {
    matches!(test.change, Change::Added | Change::Modified)
        && row.outcomes.new_on_new == Some(Outcome::Pass)
        && row.outcomes.new_on_old.is_some_and(Outcome::is_failure)
        && !is_only_renamed(difference, test)
}

fn is_only_renamed(difference: &Difference, test: &Match) -> bool {
    let old = test.renamed.and_then(|position| difference.tests[position].methods.old);
    old.zip(test.methods.new).is_some_and(|(old, new)| old.normalised(Detail::Exact) == new.normalised(Detail::Exact))
}
