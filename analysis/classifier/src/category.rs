//! TestEvol's table: from how a test changed, and its outcomes, to its category.

use suitescope_profile::Outcome;

use crate::result::Outcomes;
use crate::words::{Category, Change, Reason};

/// A category or the reason for none; `None` for a test that neither applies to.
pub(crate) fn categorise(change: Change, outcomes: Outcomes) -> Option<Result<Category, Reason>> {
    use Outcome::{FailCe, Pass, Skip};
    let fails = |outcome: Option<Outcome>| outcome.is_some_and(Outcome::is_failure);
    let is_skipped = outcomes.old_on_old == Some(Skip) || outcomes.new_on_new == Some(Skip);
    Some(match (change, outcomes.deciding(change).unwrap_or(Skip)) {
        (Change::Indirect | Change::Unchanged, _) => return None,
        _ if fails(outcomes.old_on_old) => Err(Reason::FailsOnOld),
        _ if fails(outcomes.new_on_new) => Err(Reason::FailsOnNew),
        (_, deciding) if is_skipped || deciding == Skip => Err(Reason::Skipped),
        (Change::Modified, Pass) => Ok(Category::Refactored),
        (Change::Modified, _) => Ok(Category::Repaired),
        (Change::Deleted, Pass) => Ok(Category::DeletedPassing),
        (Change::Deleted, FailCe) => Ok(Category::Obsolete),
        (Change::Deleted, _) => Ok(Category::HardToFix),
        (Change::Added, Pass) => Ok(Category::ChecksExisting),
        (Change::Added, FailCe) => Ok(Category::ChecksFeature),
        (Change::Added, _) => Ok(Category::ChecksFix),
    })
}

#[cfg(test)]
mod tests {
    use Outcome::*;

    use super::*;

    /// The outcomes are on the old version, on the other version's program, and on the new version.
    #[track_caller]
    fn check(change: Change, [old, crossed, new]: [Outcome; 3], expected: Option<Result<Category, Reason>>) {
        let mut outcomes = Outcomes::default();
        if change == Change::Added {
            outcomes.new_on_old = Some(crossed);
        } else {
            (outcomes.old_on_old, outcomes.old_on_new) = (Some(old), Some(crossed));
        }
        if change != Change::Deleted {
            outcomes.new_on_new = Some(new);
        }
        assert_eq!(categorise(change, outcomes), expected);
    }

    #[test]
    fn the_outcome_on_the_other_program_decides_the_category() {
        use Category::*;
        for (change, categories) in [
            (Change::Modified, [Refactored, Repaired, Repaired, Repaired]),
            (Change::Deleted, [DeletedPassing, HardToFix, HardToFix, Obsolete]),
            (Change::Added, [ChecksExisting, ChecksFix, ChecksFix, ChecksFeature]),
        ] {
            for (crossed, category) in [Pass, FailAe, FailRe, FailCe].into_iter().zip(categories) {
                check(change, [Pass, crossed, Pass], Some(Ok(category)));
            }
        }
    }

    #[test]
    fn a_category_needs_a_pass_on_the_tests_own_versions_and_no_skip() {
        check(Change::Modified, [FailAe, Pass, FailAe], Some(Err(Reason::FailsOnOld)));
        check(Change::Modified, [Skip, Pass, FailRe], Some(Err(Reason::FailsOnNew)));
        check(Change::Modified, [Pass, Pass, Skip], Some(Err(Reason::Skipped)));
        check(Change::Deleted, [Pass, Skip, Pass], Some(Err(Reason::Skipped)));
    }

    #[test]
    fn a_test_that_was_not_edited_has_neither_category_nor_reason() {
        check(Change::Indirect, [Pass, FailAe, Pass], None);
        check(Change::Unchanged, [FailAe, Pass, Pass], None);
    }
}
