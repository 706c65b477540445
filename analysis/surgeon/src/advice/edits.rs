//! Says which edit follows a piece of advice.

use std::cmp::Reverse;

use suitescope_patch::{Edit, Obstacle, Redundant, Test};
use suitescope_profile::TestIndex;

use super::model::{Advice, Cover, Evidence, Move, Site};
use super::{duplicate, parameters};
use crate::suite::Suite;

pub(super) fn of(suite: &Suite, advice: &Advice) -> Result<Edit, Obstacle> {
    match &advice.evidence {
        Evidence::SameText { sets, .. } => {
            let copies: Result<Vec<_>, _> = sets.iter().map(|set| later_copies(suite, set)).collect();
            Ok(Edit::Drop(copies?.concat()))
        }
        Evidence::OnlyValuesDiffer { sets } => {
            merge(suite, &sets.iter().map(|set| set.iter().map(|site| site.row).collect()).collect::<Vec<_>>())
        }
        Evidence::SameFootprint { tests, .. } => {
            let sets = duplicate::of_one_shape(suite, tests);
            if sets.is_empty() {
                // A source that cannot be read says more than that no two are alike.
                written(suite, tests.iter().map(|site| site.row))?;
            }
            merge(suite, &sets)
        }
        Evidence::Covered(cover) => drop_smaller(suite, cover),
        Evidence::SharedSetUp(set_up) => {
            let tests = written(suite, set_up.tests.iter().map(|site| site.row))?;
            Ok(Edit::ShareSetUp { tests, length: set_up.length })
        }
        Evidence::Misplaced(proposed) => relocate(suite, proposed),
        Evidence::KillsNone { .. } => Err(Obstacle::NeedsAnAssertion),
    }
}

fn written(suite: &Suite, rows: impl IntoIterator<Item = TestIndex>) -> Result<Vec<Test>, Obstacle> {
    rows.into_iter().map(|row| suite.written(row)).collect()
}

/// The first in the source stays, unless another copy runs in more classes.
fn later_copies(suite: &Suite, set: &[Site]) -> Result<Vec<Redundant>, Obstacle> {
    let mut sites = Vec::from_iter(set);
    sites.sort_by_key(|site| (Reverse(suite.declaration(site.row).rows.len()), site.file, site.line));
    let tests = written(suite, sites.iter().map(|site| site.row))?;
    Ok(tests[1..].iter().map(|test| Redundant { test: test.clone(), kept: tests[0].clone() }).collect())
}

fn merge(suite: &Suite, sets: &[Vec<TestIndex>]) -> Result<Edit, Obstacle> {
    let first_rows = sets.iter().map(|set| set[0]);
    let parameter_names = first_rows.flat_map(|row| parameters::of_callees(suite, row)).collect();
    let sets: Result<_, _> = sets.iter().map(|set| written(suite, set.iter().copied())).collect();
    Ok(Edit::Merge { sets: sets?, parameter_names })
}

fn drop_smaller(suite: &Suite, cover: &Cover) -> Result<Edit, Obstacle> {
    let Site { id, row, .. } = &cover.smaller;
    let redundant = Redundant { test: suite.written(*row)?, kept: suite.written(cover.larger.row)? };
    if !id.case().is_empty() && suite.cases(*row).len() > 1 {
        return Err(Obstacle::SomeCases(redundant.test.name));
    }
    // Where the source agrees, the larger test is known to run wherever the smaller does.
    if !cover.holds_every_statement && runs_elsewhere_too(suite, *row) {
        return Err(Obstacle::Inherited(redundant.test.name));
    }
    Ok(Edit::Drop(vec![redundant]))
}

fn relocate(suite: &Suite, proposed: &Move) -> Result<Edit, Obstacle> {
    let (row, beside_row) = (proposed.test.row, proposed.beside.row);
    let test = suite.written(row)?;
    if runs_elsewhere_too(suite, row) {
        return Err(Obstacle::Inherited(test.name));
    }
    // The test to join may be inherited, and then another must show where the target class is written.
    let is_declared_there = |&other: &TestIndex| {
        suite.running_class(other) == suite.running_class(beside_row) && !suite.is_inherited(other)
    };
    let neighbour = [beside_row].into_iter().chain(0..suite.profile.tests.len() as TestIndex).find(is_declared_there);
    let neighbour = suite.written(neighbour.ok_or_else(|| Obstacle::NoSource(proposed.to_class.clone()))?)?;
    Ok(Edit::Move { test, to: neighbour.class, after: neighbour.name })
}

fn runs_elsewhere_too(suite: &Suite, row: TestIndex) -> bool {
    suite.declaration(row).rows.len() > suite.cases(row).len()
}
