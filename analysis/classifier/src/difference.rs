//! Matches the tests of two versions, and says how each changed.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::Detail;
use suitescope_profile::{Outcome, TestId, TestRef, WholeTest};

use crate::code;
use crate::indirect::Indirection;
use crate::renames::{self, Candidate, Name};
use crate::side::Side;
use crate::words::Change;

/// Whose tests run on the other version's program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    OldOnNew,
    NewOnOld,
}

/// The tests of two versions, matched by id.
pub struct Difference<'s, 'p> {
    pub(crate) old: &'s Side<'p>,
    pub(crate) new: &'s Side<'p>,
    /// Sorted by id.
    pub(crate) tests: Vec<Match<'s, 'p>>,
}

/// One id, in either version or both.
pub(crate) struct Match<'s, 'p> {
    pub id: TestId,
    pub old: Option<&'s WholeTest<'p>>,
    pub new: Option<&'s WholeTest<'p>>,
    pub change: Change,
    /// The position of the test that it was renamed to or from.
    pub renamed: Option<usize>,
}

impl<'s, 'p> Difference<'s, 'p> {
    /// Needs only each version's own run.
    pub fn between(old: &'s Side<'p>, new: &'s Side<'p>) -> Self {
        let mut tests = match_by_id(old, new);
        let mut indirection = Indirection::between(old, new);
        // Many classes can inherit one method.
        let mut edited = FxHashMap::default();
        for test in &mut tests {
            let (Some(before), Some(after)) = (test.old, test.new) else { continue };
            let is_edited = old.locate(before).zip(new.locate(after)).is_some_and(|(old, new)| {
                *edited.entry((old.address(), new.address())).or_insert_with(|| code::is_edited(old, new))
            });
            if is_edited {
                test.change = Change::Modified;
            } else if indirection.is_indirect(before, after) {
                test.change = Change::Indirect;
            }
        }
        let mut difference = Self { old, new, tests };
        difference.pair_renames();
        difference
    }

    /// The tests that need an outcome on the other version's program.
    pub fn to_cross(&self, direction: Direction) -> impl Iterator<Item = &'s WholeTest<'p>> {
        let is_wanted = |test: &&Match| test.change != Change::Unchanged || self.is_dropped(test);
        self.tests.iter().filter(is_wanted).filter_map(move |test| match direction {
            Direction::OldOnNew => test.old,
            Direction::NewOnOld => test.new,
        })
    }

    /// Every test of the version whose tests run in this direction.
    pub fn tests_of(&self, direction: Direction) -> impl Iterator<Item = &'s WholeTest<'p>> {
        let side = if direction == Direction::OldOnNew { self.old } else { self.new };
        side.tests.values()
    }

    /// The new version's tests that fail where they used to pass, renames followed.
    pub fn regressions(&self) -> impl Iterator<Item = &'s WholeTest<'p>> {
        self.tests.iter().filter(|test| self.is_regression(test)).filter_map(|test| test.new)
    }

    /// Whether it fails where it used to pass, under its own name or another.
    pub(crate) fn is_regression(&self, test: &Match) -> bool {
        let before = test.old.or_else(|| self.tests[test.renamed?].old);
        before.is_some_and(|old| old.outcome() == Outcome::Pass)
            && test.new.is_some_and(|new| new.outcome().is_failure())
    }

    /// Whether it used to pass and no longer runs, under its own name or another.
    pub(crate) fn is_dropped(&self, test: &Match) -> bool {
        let after = test.new.or_else(|| self.tests[test.renamed?].new);
        test.old.is_some_and(|old| old.outcome() == Outcome::Pass)
            && after.is_none_or(|new| new.outcome() == Outcome::Skip)
    }

    fn pair_renames(&mut self) {
        let (from, deleted) = self.candidates(Change::Deleted, self.old);
        let (to, added) = self.candidates(Change::Added, self.new);
        for rename in renames::pair(&deleted, &added) {
            let (from, to) = (from[rename.from], to[rename.to]);
            self.tests[from].renamed = Some(to);
            self.tests[to].renamed = Some(from);
        }
    }

    /// The tests with this change that have code to compare, after their positions.
    fn candidates(&self, change: Change, side: &Side) -> (Vec<usize>, Vec<Candidate<'p>>) {
        let changed = self.tests.iter().enumerate().filter(|(_, test)| test.change == change);
        changed.filter_map(|(position, test)| Some((position, candidate(side, test.old.or(test.new)?)?))).unzip()
    }
}

/// Sorted by id. A test that both versions have starts out as unchanged.
fn match_by_id<'s, 'p>(old: &'s Side<'p>, new: &'s Side<'p>) -> Vec<Match<'s, 'p>> {
    // An id takes its module's name if either version needs that, so that it reads the same in both.
    let twins: FxHashSet<_> = twin_ids(old).chain(twin_ids(new)).collect();
    let id_of = |side: &Side, test: &WholeTest| {
        if twins.contains(test.id) { test.id.in_module(side.module_name(test.module())) } else { test.id.to_owned() }
    };
    let mut by_id = BTreeMap::new();
    for test in old.tests.values() {
        let id = id_of(old, test);
        by_id.insert(id.clone(), Match { id, old: Some(test), new: None, change: Change::Deleted, renamed: None });
    }
    for test in new.tests.values() {
        let id = id_of(new, test);
        let before = by_id.get(&id).and_then(|known| known.old);
        let change = if before.is_some() { Change::Unchanged } else { Change::Added };
        by_id.insert(id.clone(), Match { id, old: before, new: Some(test), change, renamed: None });
    }
    by_id.into_values().collect()
}

/// The ids that several of a version's modules hold.
fn twin_ids<'p>(side: &Side<'p>) -> impl Iterator<Item = &'p TestRef> {
    let mut seen = FxHashSet::default();
    side.tests.values().map(|test| test.id).filter(move |&id| !seen.insert(id))
}

fn candidate<'p>(side: &Side, test: &WholeTest<'p>) -> Option<Candidate<'p>> {
    let instructions = side.locate(test)?.normalised(Detail::Loose);
    let name = Name { class: test.class().rsplit('.').next()?, method: test.method()? };
    (!instructions.is_empty()).then_some(Candidate { instructions, name })
}
