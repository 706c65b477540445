//! Matches the tests of two versions, and says how each changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use suitescope_bytecode::normal::Detail;
use suitescope_profile::{Outcome, TestId, TestRef, WholeTest};

use crate::edits::{self, Edit, Methods};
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
    /// How many deleted tests are like too many added ones to be compared with each.
    pub(crate) uncompared: usize,
}

/// One id, in either version or both.
pub(crate) struct Match<'s, 'p> {
    pub id: TestId,
    pub old: Option<&'s WholeTest<'p>>,
    pub new: Option<&'s WholeTest<'p>>,
    pub change: Change,
    /// The position of the test that it was renamed to or from.
    pub renamed: Option<usize>,
    pub methods: Methods<'s, 'p>,
    /// For a test whose method was added, deleted or modified.
    pub edit: Option<Arc<Edit>>,
    /// For an indirect test.
    pub changed_helpers: Vec<String>,
}

impl<'s, 'p> Match<'s, 'p> {
    /// A test that both versions have starts out as unchanged.
    fn new(id: TestId, [old, new]: [Option<&'s WholeTest<'p>>; 2], sides: [&'s Side<'p>; 2]) -> Self {
        let change = match (old, new) {
            (None, _) => Change::Added,
            (_, None) => Change::Deleted,
            _ => Change::Unchanged,
        };
        let methods =
            Methods { old: old.and_then(|it| sides[0].locate(it)), new: new.and_then(|it| sides[1].locate(it)) };
        Self { id, old, new, change, renamed: None, methods, edit: None, changed_helpers: Vec::new() }
    }

    /// Whether only the new version has it, under any name.
    pub fn is_new(&self) -> bool {
        self.change == Change::Added && self.renamed.is_none()
    }
}

impl<'s, 'p> Difference<'s, 'p> {
    /// Needs only each version's own run. It works on rayon's threads, whose stacks must suit deeply nested tests.
    pub fn between(old: &'s Side<'p>, new: &'s Side<'p>) -> Self {
        let mut tests = match_by_id(old, new);
        let mut indirection = Indirection::between(old, new);
        let edits = edits::of_all(&Vec::from_iter(tests.iter().map(|test| test.methods)));
        for (test, edit) in tests.iter_mut().zip(edits) {
            test.edit = edit;
            let (Some(before), Some(after)) = (test.old, test.new) else { continue };
            if test.edit.as_ref().is_some_and(|edit| !edit.repairs.kinds.is_empty()) {
                test.change = Change::Modified;
                continue;
            }
            test.changed_helpers = indirection.changed_helpers(before, after);
            if !test.changed_helpers.is_empty() {
                test.change = Change::Indirect;
            }
        }
        let mut difference = Self { old, new, tests, uncompared: 0 };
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
        let (from, deleted) = self.candidates(Change::Deleted);
        let (to, added) = self.candidates(Change::Added);
        let pairing = renames::pair(&deleted, &added);
        self.uncompared = pairing.uncompared;
        for rename in pairing.renames {
            let (from, to) = (from[rename.from], to[rename.to]);
            self.tests[from].renamed = Some(to);
            self.tests[to].renamed = Some(from);
        }
    }

    /// The tests with this change that have code to compare, after their positions.
    fn candidates(&self, change: Change) -> (Vec<usize>, Vec<Candidate<'p>>) {
        let changed = self.tests.iter().enumerate().filter(|(_, test)| test.change == change);
        changed.filter_map(|(position, test)| Some((position, candidate(test)?))).unzip()
    }
}

/// Sorted by id.
fn match_by_id<'s, 'p>(old: &'s Side<'p>, new: &'s Side<'p>) -> Vec<Match<'s, 'p>> {
    // An id takes its module's name if either version needs that, so that it reads the same in both.
    let twins: FxHashSet<_> = twin_ids(old).chain(twin_ids(new)).collect();
    let id_of = |side: &Side, test: &WholeTest| {
        if twins.contains(test.id) { test.id.in_module(side.module_name(test.module())) } else { test.id.to_owned() }
    };
    let mut by_id = BTreeMap::<TestId, [Option<&WholeTest>; 2]>::new();
    for (position, side) in [old, new].into_iter().enumerate() {
        for test in side.tests.values() {
            by_id.entry(id_of(side, test)).or_default()[position] = Some(test);
        }
    }
    by_id.into_iter().map(|(id, tests)| Match::new(id, tests, [old, new])).collect()
}

/// The ids that several of a version's modules hold.
fn twin_ids<'p>(side: &Side<'p>) -> impl Iterator<Item = &'p TestRef> {
    let mut seen = FxHashSet::default();
    side.tests.values().map(|test| test.id).filter(move |&id| !seen.insert(id))
}

fn candidate<'p>(test: &Match<'_, 'p>) -> Option<Candidate<'p>> {
    let instructions = test.methods.latest()?.normalised(Detail::Loose);
    let test = test.old.or(test.new)?;
    let name = Name { class: test.class().rsplit('.').next()?, method: test.method()? };
    (!instructions.is_empty()).then_some(Candidate { instructions, name })
}
