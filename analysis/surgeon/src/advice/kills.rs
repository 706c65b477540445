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
