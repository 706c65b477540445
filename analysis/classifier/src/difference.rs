//! Matches the tests of two versions, and says how each changed.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::Detail;
use suitescope_profile::Outcome;

use crate::indirect::Indirection;
use crate::renames::{self, Candidate};
use crate::{Change, Side, code};
use suitescope_profile::WholeTest;

/// Whose tests run on the other version's program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    OldOnNew,
    NewOnOld,
}

pub struct Difference<'s, 'p> {
    pub(crate) old: &'s Side<'p>,
    pub(crate) new: &'s Side<'p>,
    /// Sorted by id.
    pub(crate) tests: Vec<Match<'s, 'p>>,
}

/// One id, in either version or both.
pub(crate) struct Match<'s, 'p> {
    pub id: String,
    pub old: Option<&'s WholeTest<'p>>,
    pub new: Option<&'s WholeTest<'p>>,
    pub change: Change,
    /// The position of the test that it was renamed to or from.
    pub renamed: Option<usize>,
}

impl<'s, 'p> Difference<'s, 'p> {
    pub fn between(old: &'s Side<'p>, new: &'s Side<'p>) -> Self {
        // An id takes its module's name if either version needs that, so that it reads the same in both.
        let mut twins = FxHashSet::default();
        for side in [old, new] {
            let mut seen = FxHashSet::default();
            twins.extend(side.verdicts.values().map(|test| test.id).filter(|&id| !seen.insert(id)));
        }
        let mut by_id = BTreeMap::<String, [Option<&WholeTest>; 2]>::new();
        for (position, side) in [old, new].into_iter().enumerate() {
            for test in side.verdicts.values() {
                let prefixed =
                    twins.contains(test.id).then(|| test.id.in_module(side.module_name(test.module())).to_string());
                by_id.entry(prefixed.unwrap_or_else(|| test.id.to_string())).or_default()[position] = Some(test);
            }
        }
        let (mut edits, mut indirection) = (FxHashMap::default(), Indirection::default());
        let mut change = |before: &WholeTest, after: &WholeTest| {
            let methods = old.locate(before).zip(new.locate(after));
            let is_edited = methods.is_some_and(|(old, new)| {
                *edits.entry((old.address(), new.address())).or_insert_with(|| code::is_edited(old, new))
            });
            match is_edited {
                true => Change::Modified,
                false if indirection.is_indirect((old, before), (new, after)) => Change::Indirect,
                false => Change::Unchanged,
            }
        };
        let matched = |(id, [old, new]): (String, [Option<&'s WholeTest<'p>>; 2])| {
            let change = match (old, new) {
                (Some(before), Some(after)) => change(before, after),
                (Some(_), None) => Change::Deleted,
                _ => Change::Added,
            };
            Match { id, old, new, change, renamed: None }
        };
        let mut difference = Self { old, new, tests: by_id.into_iter().map(matched).collect() };
        difference.pair_renames();
        difference
    }

    /// The tests that need a verdict on the other version's program.
    pub fn to_cross(&self, direction: Direction) -> impl Iterator<Item = &'s WholeTest<'p>> {
        let is_wanted = |test: &&Match| test.change != Change::Unchanged || self.is_dropped(test);
        self.tests.iter().filter(is_wanted).filter_map(move |test| match direction {
            Direction::OldOnNew => test.old,
            Direction::NewOnOld => test.new,
        })
    }

    /// Every test of the version whose tests run in this direction.
    pub fn tests_of(&self, direction: Direction) -> impl Iterator<Item = &'s WholeTest<'p>> {
        self.home(direction).verdicts.values()
    }

    /// The new version's tests that fail where they used to pass, renames followed.
    pub fn regressions(&self) -> impl Iterator<Item = &'s WholeTest<'p>> {
        self.tests.iter().filter(|test| self.is_regression(test)).filter_map(|test| test.new)
    }

    pub(crate) fn home(&self, direction: Direction) -> &'s Side<'p> {
        if direction == Direction::OldOnNew { self.old } else { self.new }
    }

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
        let candidates = |change: Change, side: &Side| -> (Vec<usize>, Vec<Candidate>) {
            let candidate = |(position, test): (usize, &Match<'s, 'p>)| {
                let verdict = test.old.or(test.new).filter(|_| test.change == change)?;
                let method = side.locate(verdict)?;
                let instructions = method.classes().instructions(method.place, Detail::Loose);
                let name = (verdict.class().rsplit('.').next()?, verdict.method()?);
                (!instructions.is_empty()).then_some((position, Candidate { instructions, name }))
            };
            self.tests.iter().enumerate().filter_map(candidate).unzip()
        };
        let ((from, deleted), (to, added)) =
            (candidates(Change::Deleted, self.old), candidates(Change::Added, self.new));
        for (i, j) in renames::pair(&deleted, &added) {
            self.tests[from[i]].renamed = Some(to[j]);
            self.tests[to[j]].renamed = Some(from[i]);
        }
    }
}
