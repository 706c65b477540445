//! Finds tests whose lines and branches a close, larger test covers too.

use rayon::prelude::*;
use suitescope_profile::TestIndex;

use super::model::{Advice, Cover, Evidence, Site, Statement};
use super::{embedding, text};
use crate::footprints::{FootprintIndex, Footprints};
use crate::suite::{Declaration, Suite};

/// More ties than this are not searched for one whose source agrees.
const MAX_TIES: usize = 64;

/// A passing row that covers all that another does, and more.
#[derive(Clone, Copy)]
struct Larger {
    row: TestIndex,
    similarity: f64,
}

struct Search<'a> {
    suite: &'a Suite<'a>,
    footprints: &'a Footprints<'a>,
    /// By footprint, as [`closest_larger_rows`] gives them.
    larger_rows: Vec<Vec<Larger>>,
}

pub(super) fn find<'a>(suite: &'a Suite<'a>, footprints: &'a Footprints<'a>) -> Vec<Advice> {
    let all_footprints = (0..footprints.all.len() as FootprintIndex).into_par_iter();
    let larger_rows = all_footprints.map(|footprint| closest_larger_rows(suite, footprints, footprint)).collect();
    let search = Search { suite, footprints, larger_rows };
    suite.declarations().par_iter().filter_map(|declaration| search.advise(declaration)).collect()
}

/// Closest first, and then by id.
///
/// The closest may be a case of the smaller test itself, so the list goes on to a second test and all that tie with it.
fn closest_larger_rows(suite: &Suite, footprints: &Footprints, footprint: FootprintIndex) -> Vec<Larger> {
    let mut larger_footprints = footprints.larger_than(footprint);
    larger_footprints.sort_by(|one, other| other.similarity.total_cmp(&one.similarity));
    let mut kept: Vec<Larger> = Vec::new();
    let mut similarity_of_second_test = None;
    for close in larger_footprints {
        if similarity_of_second_test.is_some_and(|floor| close.similarity < floor) {
            break;
        }
        for &row in footprints.get(close.footprint).rows.iter().filter(|&&row| suite.is_advisable(row)) {
            if kept.first().is_some_and(|first| suite.declared_as(first.row) != suite.declared_as(row)) {
                similarity_of_second_test.get_or_insert(close.similarity);
            }
            kept.push(Larger { row, similarity: close.similarity });
        }
    }
    kept.sort_by(|one, other| other.similarity.total_cmp(&one.similarity).then(one.row.cmp(&other.row)));
    kept
}

impl Search<'_> {
    /// One piece of advice for a test as written, whatever its cases and the classes that inherit it.
    fn advise(&self, declaration: &Declaration) -> Option<Advice> {
        let suite = self.suite;
        let mut rows_with_targets = declaration.rows.iter().map(|&row| (row, self.targets(row)));
        let (row, targets) = rows_with_targets.find(|(_, targets)| !targets.is_empty())?;
        let agreeing = targets.iter().find(|target| {
            source_agrees(suite, target.row, row) && self.is_target_of_all(target.row, &declaration.rows)
        });
        let target = agreeing.unwrap_or(&targets[0]);

        let cases = suite.cases(row);
        let covers_every_case = self.is_target_of_all(target.row, cases);
        let smaller = if covers_every_case { Site::of_test(suite, row) } else { Site::of_case(suite, row) };
        // Several cases may each have their own case of the larger test, and then no one of those can be named.
        let larger = if covers_every_case && cases.len() > 1 {
            Site::of_test(suite, target.row)
        } else {
            Site::of_case(suite, target.row)
        };
        let (own_lines, own_branches) = self.lines_and_branches(row)?;
        let (all_lines, all_branches) = self.lines_and_branches(target.row)?;
        let cover = Cover {
            smaller: smaller.clone(),
            larger,
            similarity: target.similarity,
            more_lines: all_lines - own_lines,
            more_branches: all_branches - own_branches,
            holds_every_statement: agreeing.is_some(),
        };
        let statements = if agreeing.is_some() { Statement::all_of(suite, row) } else { Vec::new() };
        Some(Advice::new([&smaller], Evidence::Covered(cover), statements))
    }

    /// The rows of other tests that tie for being the closest larger one, by id.
    fn targets(&self, row: TestIndex) -> Vec<Larger> {
        let Some(footprint) = self.footprints.of_row(row) else { return Vec::new() };
        if !self.suite.is_advisable(row) {
            return Vec::new();
        }
        let larger_rows = self.larger_rows[footprint as usize].iter().copied();
        let mut others = larger_rows.filter(|other| !self.is_one_test(other.row, row)).peekable();
        let Some(&closest) = others.peek() else { return Vec::new() };
        others.take_while(|other| other.similarity == closest.similarity).take(MAX_TIES).collect()
    }

    /// Whether each of `rows` has some row of the test `larger` for a target.
    fn is_target_of_all(&self, larger: TestIndex, rows: &[TestIndex]) -> bool {
        rows.iter().all(|&row| self.targets(row).iter().any(|target| self.is_one_test(target.row, larger)))
    }

    fn is_one_test(&self, row: TestIndex, other: TestIndex) -> bool {
        self.suite.declared_as(row) == self.suite.declared_as(other)
    }

    fn lines_and_branches(&self, row: TestIndex) -> Option<(usize, usize)> {
        let footprint = self.footprints.get(self.footprints.of_row(row)?);
        Some(self.footprints.points.count(&footprint.points))
    }
}

/// Whether the larger test's source holds the smaller's, with the same meaning.
fn source_agrees(suite: &Suite, larger: TestIndex, smaller: TestIndex) -> bool {
    let (Some(small), Some(large)) = (suite.source(smaller), suite.source(larger)) else { return false };
    embedding::holds(large, small)
        && text::legible(suite, smaller).is_some()
        && text::annotations(small) == text::annotations(large)
        && names_mean_the_same(suite, larger, smaller)
}

fn names_mean_the_same(suite: &Suite, one: TestIndex, other: TestIndex) -> bool {
    suite.running_class(one) == suite.running_class(other)
        || (text::stands_alone(suite, one) && text::stands_alone(suite, other))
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
            import static org.junit.Assert.*;
            class Cart {
                void add() {}
                int size() { return 0; }
                void clear() {}
                void ship() {}
            }
            class CartTest {
                void small() { Cart c = new Cart(); c.add(); assertEquals(1, c.size()); }
                void large() { Cart d = new Cart(); d.add(); assertNotNull(d); assertEquals(1, d.size()); d.clear(); }
                void disturbs() { Cart c = new Cart(); c.add(); c.clear(); assertEquals(1, c.size()); }
                void otherValue() { Cart c = new Cart(); c.add(); assertEquals(2, c.size()); c.clear(); }
            }
            "#,
        );
        expected.assert_eq(&pretend::advice(&compiled, ran, Kind::Subsumed));
    }

    #[test]
    fn a_test_within_another_is_strong_although_that_asserts_in_between() {
        check(
            "CartTest#small: add size; CartTest#large: add size clear",
            expect!["strong, 1 line more: CartTest#small CartTest#large"],
        );
    }

    #[test]
    fn a_larger_test_that_changes_the_object_in_between_is_weak() {
        check(
            "CartTest#small: add size; CartTest#disturbs: add size clear",
            expect!["weak, 1 line more: CartTest#small CartTest#disturbs"],
        );
    }

    #[test]
    fn of_equally_close_tests_the_one_whose_source_agrees_is_the_target() {
        check(
            "CartTest#small: add size; CartTest#otherValue: add size clear",
            expect!["weak, 1 line more: CartTest#small CartTest#otherValue"],
        );
        check(
            "CartTest#small: add size; CartTest#disturbs: add size clear; CartTest#large: add size clear",
            expect!["strong, 1 line more: CartTest#small CartTest#large"],
        );
    }

    #[test]
    fn a_larger_test_must_be_close_and_cover_everything() {
        check("CartTest#small: add; CartTest#large: add size clear ship", expect!["none"]);
        check("CartTest#small: add size ship; CartTest#large: add size clear", expect!["none"]);
    }
}
