//! Counts the kinds of edit over a whole history.

use std::cmp::Reverse;

use suitescope_classifier::{Category, Evolution, Repair, Row};

/// How often each kind of edit occurs. A test with several kinds counts under each.
pub struct RepairTally {
    /// The kinds that occur, commonest first.
    pub kinds: Vec<RepairCount>,
    pub repaired: usize,
    /// Of the repaired tests, those whose every edit is to an assertion.
    pub only_assertions: usize,
}

/// How many tests had one kind of edit.
#[derive(Debug, PartialEq, Eq)]
pub struct RepairCount {
    pub kind: Repair,
    pub repaired: usize,
    pub refactored: usize,
}

impl RepairTally {
    /// A test counts once for each pair in which it was edited.
    pub fn of(evolution: &Evolution) -> Self {
        let repaired = rows_in(evolution, Category::Repaired);
        let refactored = rows_in(evolution, Category::Refactored);
        let mut kinds = Vec::from(Repair::ALL.map(|kind| RepairCount {
            kind,
            repaired: count_with(kind, &repaired),
            refactored: count_with(kind, &refactored),
        }));
        kinds.retain(|count| count.repaired + count.refactored > 0);
        kinds.sort_by_key(|count| Reverse((count.repaired, count.refactored)));
        let only_assertions = repaired.iter().filter(|row| row.repairs.iter().all(|kind| kind.is_to_assertion()));
        Self { kinds, repaired: repaired.len(), only_assertions: only_assertions.count() }
    }
}

fn rows_in(evolution: &Evolution, category: Category) -> Vec<&Row> {
    evolution.rows().filter(|row| row.category == Some(category)).collect()
}

fn count_with(kind: Repair, rows: &[&Row]) -> usize {
    rows.iter().filter(|row| row.repairs.contains(&kind)).count()
}
