//! Applies the rules that `--fail-on` can enforce. Renames are followed, and a newly skipped test counts as deleted.

use suitescope_bytecode::normal::Detail;
use suitescope_profile::Outcome;

use crate::difference::Match;
use crate::{Change, Difference, Finding, Row, Rule};

/// `rows` are in the order of the difference's tests, and `lost` counts the branches that only an old test covers.
pub(crate) fn of<'s, 'p>(
    difference: &Difference<'s, 'p>,
    rows: &[Row],
    program_changed: bool,
    lost: impl Fn(&Match<'s, 'p>) -> Option<usize>,
) -> Vec<Finding> {
    let tests = || difference.tests.iter().zip(rows);
    let offence = |(test, row): (&Match<'s, 'p>, &Row)| {
        let failure = row.failure.as_deref().and_then(|failure| failure.lines().next()).unwrap_or("it failed");
        let how = if test.new.is_some() || test.renamed.is_some() { "now skipped" } else { "deleted" };
        let (rule, detail) = match row.outcomes.old_on_new.filter(|_| difference.is_dropped(test)) {
            _ if difference.is_regression(test) && !row.flaky => (Rule::Regression, failure.into()),
            Some(Outcome::FailAe | Outcome::FailRe) => {
                (Rule::HardToFix, format!("{how}; it would fail with {failure}"))
            }
            Some(Outcome::Pass) => {
                let count = lost(test).filter(|&count| count > 0)?;
                let branches = if count == 1 { "branch" } else { "branches" };
                (Rule::CoverageLost, format!("{how}; it covers {count} {branches} that no passing test does"))
            }
            _ => return None,
        };
        Some(Finding { rule, test: Some(row.id.clone()), detail })
    };
    let mut findings: Vec<_> = tests().filter_map(offence).collect();
    if program_changed && !tests().any(|(test, row)| tests_the_change(difference, test, row)) {
        let detail = "the program changed, and no added or modified test passes on it while failing on the old one";
        findings.push(Finding { rule: Rule::UntestedChange, test: None, detail: detail.into() });
    }
    findings.sort();
    findings
}

fn tests_the_change(difference: &Difference, test: &Match, row: &Row) -> bool {
    let is_only_renamed = || {
        let old = difference.old.locate(difference.tests[test.renamed?].old?)?;
        let new = difference.new.locate(test.new?)?;
        Some(
            old.classes().instructions(old.place, Detail::Exact)
                == new.classes().instructions(new.place, Detail::Exact),
        )
    };
    matches!(test.change, Change::Added | Change::Modified)
        && row.outcomes.new_on_new == Some(Outcome::Pass)
        && row.outcomes.new_on_old.is_some_and(Outcome::is_failure)
        && is_only_renamed() != Some(true)
}
