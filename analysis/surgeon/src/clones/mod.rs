//! Sets each test beside the one whose source is closest, and asks whether they also run alike.

mod bodies;

use std::collections::BTreeMap;

use bodies::Bodies;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_profile::{MethodIndex, TestIndex, TestRef};

use crate::suite::{DeclarationIndex, Suite};

/// How far reading alike goes with running alike in a suite.
#[derive(Clone, Debug, PartialEq)]
pub struct Clones<'p> {
    /// One for each test method with source that ran program code and was not skipped, by id.
    pub pairs: Vec<ClonePair<'p>>,
    /// Pearson's, between the two shares; `None` where one of them never varies.
    pub correlation: Option<f64>,
}

/// A test method, and the one that shares most body lines with it.
#[derive(Clone, Debug, PartialEq)]
pub struct ClonePair<'p> {
    pub test: &'p TestRef,
    pub partner: &'p TestRef,
    /// Shared body lines, over those of the longer body.
    pub source_share: f64,
    /// Shared methods, over those that either ran.
    pub execution_share: f64,
}

/// The test as written that reads most like another.
struct Closest {
    first_row: TestIndex,
    source_share: f64,
}

impl<'p> Suite<'p> {
    /// A test's partner is another method as written, never itself as another class inherits it.
    pub fn clones(&self) -> Clones<'p> {
        let mut cases: BTreeMap<&'p TestRef, Vec<TestIndex>> = BTreeMap::new();
        for (row, test) in (0..).zip(&self.profile.tests) {
            if self.is_comparable(row) && self.source(row).is_some() {
                cases.entry(test.method_id()).or_default().push(row);
            }
        }
        let closest_in_source = self.closest_in_source();
        let methods: FxHashMap<_, _> = cases.par_iter().map(|(&id, rows)| (id, self.methods_run_by(rows))).collect();
        let row_in_class: FxHashMap<_, _> =
            cases.values().map(|rows| ((self.declared_as(rows[0]), self.running_class(rows[0])), rows[0])).collect();

        let pairs = cases.par_iter().filter_map(|(&test, rows)| {
            let closest = closest_in_source.get(&self.declared_as(rows[0]))?;
            // Where several classes run the partner, the test's own class gives the fairest comparison.
            let in_own_class = row_in_class.get(&(self.declared_as(closest.first_row), self.running_class(rows[0])));
            let partner = self.profile.test(*in_own_class.unwrap_or(&closest.first_row)).method_id();
            let execution_share = share_of_union(&methods[test], &methods[partner]);
            Some(ClonePair { test, partner, source_share: closest.source_share, execution_share })
        });
        let pairs: Vec<_> = pairs.collect();
        Clones { correlation: correlation(&pairs), pairs }
    }

    fn closest_in_source(&self) -> FxHashMap<DeclarationIndex, Closest> {
        let all_first_rows = self
            .declarations()
            .par_iter()
            .filter_map(|declaration| declaration.rows.iter().copied().find(|&row| self.is_comparable(row)));
        let (first_rows, texts): (Vec<TestIndex>, Vec<Vec<String>>) =
            all_first_rows.filter_map(|row| Some((row, self.source(row)?.body_lines()))).unzip();
        let bodies = Bodies::new(&texts);
        let found = (0..first_rows.len()).into_par_iter().map_init(
            || bodies.scratch(),
            |scratch, body| {
                let partner = bodies.partner(body, scratch)?;
                let longer = bodies.length_of(body).max(bodies.length_of(partner.body()));
                let source_share = share(partner.shared_lines, longer);
                Some((
                    self.declared_as(first_rows[body]),
                    Closest { first_row: first_rows[partner.body()], source_share },
                ))
            },
        );
        found.flatten().collect()
    }

    /// Sorted.
    fn methods_run_by(&self, rows: &[TestIndex]) -> Vec<MethodIndex> {
        let calls = rows.iter().flat_map(|&row| &self.profile.test(row).calls);
        let mut methods: Vec<MethodIndex> = calls.map(|call| call.method).collect();
        methods.sort_unstable();
        methods.dedup();
        methods
    }
}

/// Both are sorted.
fn share_of_union(one: &[MethodIndex], other: &[MethodIndex]) -> f64 {
    let in_both = one.iter().filter(|method| other.binary_search(method).is_ok()).count();
    share(in_both, one.len() + other.len() - in_both)
}

/// Nothing of nothing counts as 0.
fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

fn correlation(pairs: &[ClonePair]) -> Option<f64> {
    let source = deviations(pairs.iter().map(|pair| pair.source_share).collect())?;
    let execution = deviations(pairs.iter().map(|pair| pair.execution_share).collect())?;
    let spread = (dot_product(&source, &source) * dot_product(&execution, &execution)).sqrt();
    // Rounding can carry a perfect correlation just past its bound.
    Some((dot_product(&source, &execution) / spread).clamp(-1.0, 1.0))
}

/// From their mean; `None` if they are all equal.
fn deviations(values: Vec<f64>) -> Option<Vec<f64>> {
    if values.iter().all(|&value| value == values[0]) {
        return None;
    }
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    Some(values.into_iter().map(|value| value - mean).collect())
}

fn dot_product(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(x, y)| x * y).sum()
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use suitescope_specimens::java;

    use crate::{Suite, pretend};

    #[track_caller]
    fn check(ran: &str, expected: Expect) {
        let compiled = java(
            r#"
            class Cart { static void add() {} static void pay() {} }
            class CartTest {
                void adds() {
                    Cart.add();
                }
                void pays() {
                    Cart.add();
                    // Neither this line nor a blank one counts.

                    Cart.pay();
                }
                void prints() {
                    System.out.println();
                }
            }
            class HeirTest extends CartTest {}
            "#,
        );
        let profile = pretend::profile(&compiled, ran);
        let clones = Suite::read(&profile).clones();
        let mut text = String::new();
        for pair in &clones.pairs {
            text += &format!("{} {} {} {}\n", pair.test, pair.partner, pair.source_share, pair.execution_share);
        }
        expected.assert_eq(&format!("{text}correlation {:.2?}", clones.correlation));
    }

    #[test]
    fn shares_are_of_the_longer_body_and_of_all_methods() {
        check(
            "CartTest#adds: add; CartTest#pays: add pay; CartTest#prints: pay",
            expect![[r#"
            CartTest#adds CartTest#pays 0.5 0.5
            CartTest#pays CartTest#adds 0.5 0.5
            CartTest#prints CartTest#adds 0 0
            correlation Some(1.00)"#]],
        );
    }

    #[test]
    fn an_inherited_test_has_its_partner_in_its_own_class() {
        check(
            "CartTest#adds: add; CartTest#pays: pay; HeirTest#adds: add; HeirTest#pays: add",
            expect![[r#"
            CartTest#adds CartTest#pays 0.5 0
            CartTest#pays CartTest#adds 0.5 0
            HeirTest#adds HeirTest#pays 0.5 1
            HeirTest#pays HeirTest#adds 0.5 1
            correlation None"#]],
        );
    }

    #[test]
    fn a_test_that_was_skipped_or_ran_no_program_code_is_no_row_and_no_partner() {
        check("CartTest#adds: add; CartTest#pays: add SKIPPED; CartTest#prints:", expect!["correlation None"]);
    }

    #[test]
    fn an_inherited_test_is_never_its_own_partner() {
        check("CartTest#adds: add; HeirTest#adds: add", expect!["correlation None"]);
    }
}
