//! Finds tests that are close to a test of another class, and to none of their own.

use std::cell::LazyCell;
use std::cmp::Ordering;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_profile::TestIndex;

use super::model::{Advice, Evidence, Move, Site};
use super::subjects::{Subjects, named_after};
use crate::footprints::{FootprintIndex, Footprints};
use crate::suite::{Declaration, DeclarationIndex, RunningClass, Suite};

/// So many openings are kept for a test, in case the tests that it would join move away themselves.
const MAX_OPENINGS: usize = 8;

/// What one test class runs.
#[derive(Default)]
struct Members<'p> {
    names: FxHashSet<&'p str>,
    tests: FxHashSet<DeclarationIndex>,
    by_footprint: FxHashMap<FootprintIndex, FxHashSet<DeclarationIndex>>,
}

/// A test that could move.
struct Stray {
    row: TestIndex,
    /// Best first, and never empty.
    openings: Vec<Opening>,
}

/// A test of another class, beside which a stray could go.
#[derive(Clone, Copy)]
struct Opening {
    beside: TestIndex,
    similarity: f64,
    /// Whether the stray is about that class's subject, and not about its own.
    is_strong: bool,
}

struct Search<'a> {
    suite: &'a Suite<'a>,
    footprints: &'a Footprints<'a>,
    classes: FxHashMap<RunningClass<'a>, Members<'a>>,
    subjects: Subjects<'a>,
}

pub(super) fn find<'a>(suite: &'a Suite<'a>, footprints: &'a Footprints<'a>) -> Vec<Advice> {
    let search = Search::new(suite, footprints);
    let mut strays: Vec<_> = suite.declarations().par_iter().filter_map(|test| search.stray(test)).collect();
    strays.sort_by(|one, other| better_first(&one.openings[0], &other.openings[0]));

    // No test follows one that leaves, and one that is being joined leaves only for a test that stays put.
    let may_leave: FxHashSet<_> = strays.iter().map(|stray| suite.declared_as(stray.row)).collect();
    let mut leaving = FxHashSet::default();
    let mut joined = FxHashSet::default();
    let mut all = Vec::new();
    for stray in strays {
        let own = suite.declared_as(stray.row);
        let to_avoid = if joined.contains(&own) { &may_leave } else { &leaving };
        let opening = stray.openings.iter().find(|opening| !to_avoid.contains(&suite.declared_as(opening.beside)));
        if let Some(opening) = opening {
            leaving.insert(own);
            joined.insert(suite.declared_as(opening.beside));
            all.push(advise(suite, stray.row, opening));
        }
    }
    all
}

impl<'a> Search<'a> {
    fn new(suite: &'a Suite<'a>, footprints: &'a Footprints<'a>) -> Self {
        let mut classes = FxHashMap::<RunningClass, Members>::default();
        for (row, test) in (0..).zip(&suite.profile.tests) {
            let members = classes.entry(suite.running_class(row)).or_default();
            members.names.extend(test.method.as_deref());
            members.tests.insert(suite.declared_as(row));
            if let Some(footprint) = footprints.of_row(row) {
                members.by_footprint.entry(footprint).or_default().insert(suite.declared_as(row));
            }
        }
        Self { suite, footprints, classes, subjects: Subjects::of(suite) }
    }

    /// `None` if the test may not move, belongs where it is, or has nowhere to go.
    fn stray(&self, declaration: &Declaration) -> Option<Stray> {
        let suite = self.suite;
        let row = declaration.rows.iter().copied().find(|&row| !suite.is_inherited(row))?;
        let cases = suite.cases(row);
        let is_only_test = self.class_of(row).tests.len() == 1;
        if is_only_test || suite.has_failing_case(row) || !cases.iter().any(|&case| suite.is_advisable(case)) {
            return None;
        }
        let own_footprints: FxHashSet<_> = cases.iter().filter_map(|&case| self.footprints.of_row(case)).collect();
        if own_footprints.iter().any(|&footprint| self.has_close_classmate(row, footprint)) {
            return None;
        }
        let openings = self.openings(row, &own_footprints);
        (!openings.is_empty()).then_some(Stray { row, openings })
    }

    /// It goes through the class or the index, whichever is shorter.
    fn has_close_classmate(&self, row: TestIndex, footprint: FootprintIndex) -> bool {
        let in_class = &self.class_of(row).by_footprint;
        let own = self.suite.declared_as(row);
        let is_close_classmate = |other: &FootprintIndex| {
            in_class.get(other).is_some_and(|tests| tests.iter().any(|&test| test != own))
                && self.footprints.if_close(footprint, *other).is_some()
        };
        let candidates = self.footprints.candidates(footprint);
        if in_class.len() < candidates.iter().map(|list| list.len()).sum() {
            in_class.keys().any(is_close_classmate)
        } else {
            candidates.into_iter().flatten().any(is_close_classmate)
        }
    }

    /// Best first, with one for each test as written.
    fn openings(&self, row: TestIndex, own_footprints: &FxHashSet<FootprintIndex>) -> Vec<Opening> {
        let suite = self.suite;
        // Reading the test's code costs, and most tests have no opening.
        let tested_instead = LazyCell::new(|| self.subjects.tested_instead(suite, self.footprints, row));
        let mut openings = Vec::new();
        for (footprint, similarity) in self.close_to_any(own_footprints) {
            for &beside in self.footprints.get(footprint).rows.iter().filter(|&&other| self.can_join(row, other)) {
                let class = suite.running_class(beside);
                let is_strong =
                    class.module == suite.running_class(row).module && *tested_instead == Some(named_after(class.name));
                openings.push(Opening { beside, similarity, is_strong });
            }
        }
        openings.sort_by(|one, other| better_first(one, other).then(one.beside.cmp(&other.beside)));
        let mut seen = FxHashSet::default();
        openings
            .into_iter()
            .filter(|opening| seen.insert(suite.declared_as(opening.beside)))
            .take(MAX_OPENINGS)
            .collect()
    }

    /// Each close footprint, with its similarity to the nearest of these.
    fn close_to_any(&self, own_footprints: &FxHashSet<FootprintIndex>) -> FxHashMap<FootprintIndex, f64> {
        let mut found = FxHashMap::<FootprintIndex, f64>::default();
        for close in own_footprints.iter().flat_map(|&footprint| self.footprints.close_to(footprint)) {
            let best = found.entry(close.footprint).or_default();
            *best = best.max(close.similarity);
        }
        found
    }

    /// A class that has a test of this name cannot take it. That rules out the test's own class too.
    fn can_join(&self, row: TestIndex, other: TestIndex) -> bool {
        let name = self.suite.profile.test(row).method.as_deref().unwrap_or_default();
        self.suite.is_advisable(other)
            && self.suite.profile.test(other).method.is_some()
            && !self.class_of(other).names.contains(name)
    }

    fn class_of(&self, row: TestIndex) -> &Members<'a> {
        &self.classes[&self.suite.running_class(row)]
    }
}

fn better_first(one: &Opening, other: &Opening) -> Ordering {
    other.is_strong.cmp(&one.is_strong).then(other.similarity.total_cmp(&one.similarity))
}

fn advise(suite: &Suite, row: TestIndex, opening: &Opening) -> Advice {
    let test = Site::of_test(suite, row);
    let to_class = suite.running_class(opening.beside).name;
    let proposed = Move {
        test: test.clone(),
        beside: Site::of_case(suite, opening.beside),
        similarity: opening.similarity,
        from_class: suite.running_class(row).name.into(),
        to_class: to_class.into(),
        calls_instead: opening.is_strong.then(|| named_after(to_class).into()),
    };
    Advice::new([&test], Evidence::Misplaced(proposed), Vec::new())
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use suitescope_specimens::java;

    use crate::{Kind, pretend};

    #[track_caller]
    fn check(ran: &str, expected: Expect) {
        let compiled = java(
            r#"
            class Cart { void add() {} }
            class Till { void pay() {} }
            class Drawer { void open() {} void count() {} }
            class CartTest {
                void adds() { new Cart().add(); }
                void stray() { new Till().pay(); }
                void mentionsCart() { Cart cart = null; new Till().pay(); }
                void pays() { new Till().pay(); }
            }
            class TillTest { void pays() { new Till().pay(); } }
            class HeirTest extends CartTest {}
            "#,
        );
        expected.assert_eq(&pretend::advice(&compiled, ran, Kind::MoveTest));
    }

    #[test]
    fn a_test_of_another_subject_is_strong_unless_it_mentions_its_own() {
        check(
            "CartTest#adds: add; CartTest#stray: pay; TillTest#pays: pay",
            expect!["strong, to TillTest: CartTest#stray TillTest#pays"],
        );
        check(
            "CartTest#adds: add; CartTest#mentionsCart: pay; TillTest#pays: pay",
            expect!["weak, to TillTest: CartTest#mentionsCart TillTest#pays"],
        );
    }

    #[test]
    fn a_call_to_a_facade_does_not_make_a_test_one_of_the_facade() {
        check(
            "CartTest#adds: count; CartTest#stray: pay add; TillTest#pays: pay add",
            expect!["weak, to TillTest: CartTest#stray TillTest#pays"],
        );
        check(
            "CartTest#adds: add; CartTest#stray: pay open count; TillTest#pays: pay open count",
            expect!["weak, to TillTest: CartTest#stray TillTest#pays"],
        );
    }

    #[test]
    fn a_test_stays_where_it_has_a_close_classmate_or_no_classmate() {
        check("CartTest#mentionsCart: pay; CartTest#stray: pay; TillTest#pays: pay", expect!["none"]);
        check("CartTest#stray: pay; TillTest#pays: pay", expect!["none"]);
    }

    #[test]
    fn a_test_stays_if_it_is_inherited_or_its_name_is_taken() {
        check("HeirTest#adds: add; HeirTest#stray: pay; TillTest#pays: pay", expect!["none"]);
        check("CartTest#adds: add; CartTest#pays: pay; TillTest#pays: pay", expect!["none"]);
    }
}
