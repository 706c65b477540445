//! What mutants add to advice: the kills that a row would cost, and the tests that kill nothing.

use rustc_hash::FxHashMap;
use suitescope_mutants::{Mutation, TestNumber};
use suitescope_profile::{TestId, TestIndex, TestRef};

use super::model::{Advice, Evidence, Kind, Objection, Site};
use crate::suite::Suite;

/// With fewer mutants in its reach, a test may kill none by chance.
const ENOUGH_MUTANTS: usize = 5;

/// Fills in [`Advice::kills_lost`], and objects to dropping a smaller test that has a kill of its own.
pub(super) fn count_lost(all: &mut [Advice], matrix: &Mutation) {
    // Each killed mutant's killers, under the first of them.
    let mut killers_by_first: FxHashMap<TestNumber, Vec<&[TestNumber]>> = FxHashMap::default();
    for judged in &matrix.mutants {
        if let Some(&first) = judged.killed_by.first() {
            killers_by_first.entry(first).or_default().push(&judged.killed_by);
        }
    }
    for advice in all {
        let dropped: &[TestId] = match advice.kind() {
            Kind::Duplicate => &advice.tests[1..],
            Kind::Subsumed => &advice.tests,
            _ => continue,
        };
        let mut numbers: Vec<TestNumber> = dropped.iter().filter_map(|test| matrix.number_of(test)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let candidates = numbers.iter().filter_map(|number| killers_by_first.get(number)).flatten();
        let lost = candidates.filter(|killers| killers.iter().all(|it| numbers.binary_search(it).is_ok())).count();
        advice.kills_lost = Some(lost);
        if lost > 0 && advice.kind() == Kind::Subsumed && advice.is_strong() {
            advice.objection = Some(Objection::LosesKills);
        }
    }
}

pub(super) fn find(suite: &Suite, matrix: &Mutation) -> Vec<Advice> {
    let rows = (0..suite.profile.tests.len() as TestIndex).rev();
    let first_rows: FxHashMap<&TestRef, TestIndex> =
        rows.map(|row| (suite.profile.test(row).method_id(), row)).collect();
    let idle = matrix.test_kills().into_iter().filter(|test| test.kills == 0 && test.reaches >= ENOUGH_MUTANTS);
    let advice = idle.filter_map(|idle| {
        let test = Site::of_test(suite, *first_rows.get(idle.id)?);
        Some(Advice::new([&test], Evidence::KillsNone { test: test.clone(), mutants: idle.reaches }, Vec::new()))
    });
    advice.collect()
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use suitescope_mutants::{Judged, Status};
    use suitescope_specimens::java;

    use super::*;
    use crate::pretend;

    /// Each of `killers` is one mutant's, of `copy` (0), `large` (1), `small` (2) and `twin` (3). All tests reach all mutants.
    #[track_caller]
    fn check(killers: &[&[TestNumber]], expected: Expect) {
        let compiled = java(
            r#"
            class Cart { static void add() {} static void pay() {}
                static void ship() {}
                static void wrap() {} }
            class CartTest {
                void small() { Cart.add(); Cart.pay(); }
                void large() { Cart.add(); Cart.pay(); Cart.ship(); }
                void copy() { Cart.wrap(); }
                void twin() { Cart.wrap(); }
            }
            "#,
        );
        let ran = "CartTest#small: add pay; CartTest#large: add pay ship; CartTest#copy: wrap; CartTest#twin: wrap";
        let profile = pretend::profile(&compiled, ran);
        let judged = |killers: &&[TestNumber]| Judged {
            status: Status::Killed,
            killed_by: killers.iter().copied().collect(),
            reached_by: (0..4).collect(),
            ..Judged::default()
        };
        let matrix = Mutation {
            tests: profile.tests.iter().map(|test| test.id.clone()).collect(),
            mutants: killers.iter().map(judged).collect(),
            ..Mutation::default()
        };
        let line = |advice: &Advice| {
            format!(
                "{} {} strong: {}, lost: {:?}\n",
                advice.kind().name(),
                advice.tests[0],
                advice.is_strong(),
                advice.kills_lost
            )
        };
        expected.assert_eq(&Suite::read(&profile).advise_with_kills(0.5, &matrix).iter().map(line).collect::<String>());
    }

    #[test]
    fn a_kill_is_lost_only_if_all_its_killers_go() {
        check(
            &[&[1, 2], &[0, 3], &[0]],
            expect![[r#"
                duplicate CartTest#copy strong: true, lost: Some(0)
                subsumed CartTest#small strong: true, lost: Some(0)
            "#]],
        );
        check(
            &[&[2], &[3]],
            expect![[r#"
                duplicate CartTest#copy strong: true, lost: Some(1)
                subsumed CartTest#small strong: false, lost: Some(1)
            "#]],
        );
    }

    #[test]
    fn a_test_checks_nothing_only_from_five_mutants_up() {
        check(
            &[&[0, 2, 3][..]; 5],
            expect![[r#"
                duplicate CartTest#copy strong: true, lost: Some(0)
                subsumed CartTest#small strong: true, lost: Some(0)
                checks-nothing CartTest#large strong: false, lost: None
            "#]],
        );
        check(
            &[&[0, 2, 3][..]; 4],
            expect![[r#"
                duplicate CartTest#copy strong: true, lost: Some(0)
                subsumed CartTest#small strong: true, lost: Some(0)
            "#]],
        );
    }
}
