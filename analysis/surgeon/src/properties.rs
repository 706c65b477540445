//! On seeded random profiles, every indexed result equals its definition applied to all pairs.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use suitescope_profile::{Call, Line, Method, Outcome, Profile, ProfileFile, Test, Trace};

use crate::footprints::{Close, Footprints};
use crate::{Kind, Suite, similar};

/// Few methods and small counts, so that ties, duplicates and subsets are common.
fn random_profile(seed: u64) -> Profile {
    let mut random = Rng::with_seed(seed);
    let mut profile = Profile::default();
    for method in 0..random.u32(1..12) {
        let line = method + 1;
        let lines = vec![Line { number: line, instructions: 3, decisions: vec![2] }];
        profile.methods.push(Method { id: format!("P#m{method:02}()"), lines, ..Method::default() });
        for branches in [vec![0], vec![1], vec![0, 1]] {
            profile.traces.push(Trace { lines: vec![(line, 3)], branches, ..Trace::default() });
        }
    }
    for test in 0..random.u32(2..50) {
        let mut calls = Vec::new();
        for method in 0..profile.methods.len() as u32 {
            if random.u32(..=method) == 0 && random.u8(..10) > 0 {
                let (trace, receivers) = (3 * method + random.u32(..3), random.u32(..2));
                calls.push(Call { method, trace, calls: random.u64(1..3), receivers, ..Call::default() });
            }
        }
        let outcome = if random.u8(..10) == 0 { Outcome::FailAe } else { Outcome::Pass };
        profile.tests.push(Test {
            id: format!("T#t{test:02}").into(),
            class: "T".into(),
            outcome,
            calls,
            ..Test::default()
        });
    }
    profile
}

fn formula(profile: &Profile, red: &Test, blue: &Test) -> f64 {
    let ran = |test: &Test, method| test.calls.iter().find(|call| call.method == method).copied();
    let ratio = |x: f64, y: f64| if x == 0.0 && y == 0.0 { 1.0 } else { x.min(y) / x.max(y) };
    let tests = profile.tests.iter().filter(|test| !test.calls.is_empty()).count() as f64;
    let (mut shared, mut either) = (0.0, 0.0);
    for method in (0..profile.methods.len() as u32).filter(|&method| ran(red, method).or(ran(blue, method)).is_some()) {
        let weight = (1.0 + tests / profile.tests.iter().filter_map(|test| ran(test, method)).count() as f64).ln();
        either += weight;
        if let (Some(a), Some(b)) = (ran(red, method), ran(blue, method)) {
            shared += weight
                * (1.0 + ratio(a.calls as f64, b.calls as f64) + ratio(a.receivers.into(), b.receivers.into()))
                / 3.0;
        }
    }
    if shared == 0.0 { 0.0 } else { (shared / either * 1e9).round() / 1e9 }
}

/// A method's line is covered whenever one of its branches is.
fn branches(profile: &Profile, test: &Test) -> BTreeSet<(u32, u32)> {
    test.calls
        .iter()
        .flat_map(|call| profile.trace(call.trace).branches.iter().map(|&branch| (call.method, branch)))
        .collect()
}

fn advisable(profile: &Profile) -> impl Iterator<Item = &Test> {
    profile.tests.iter().filter(|test| test.outcome == Outcome::Pass && !test.calls.is_empty())
}

#[test]
fn similar_gives_the_nearest_of_all_tests() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("profile");
    for seed in 0..40 {
        let profile = random_profile(seed);
        profile.save(&path).unwrap();
        let file = ProfileFile::open(&path).unwrap();
        for (row, test) in (0..).zip(&profile.tests) {
            let all = (0..).zip(&profile.tests).map(|(other, blue)| (other, formula(&profile, test, blue)));
            let mut expected: Vec<_> = all.filter(|&(other, similarity)| other != row && similarity > 0.0).collect();
            expected.sort_by(|one, other| other.1.total_cmp(&one.1));
            for limit in [0, 1, 4, usize::MAX] {
                let found = similar(&file, &[row], limit).unwrap();
                let found: Vec<_> = found.iter().map(|found| (found.test, found.likeness.similarity)).collect();
                assert_eq!(found, expected[..limit.min(expected.len())], "seed {seed}, test {row}");
            }
        }
    }
}

#[test]
fn the_index_misses_no_close_footprint() {
    for (seed, threshold) in (0..60).zip([0.0, 0.3, 0.6, 0.8, 1.0].into_iter().cycle()) {
        let profile = random_profile(seed);
        let footprints = Footprints::of(&profile, threshold);
        let test = |footprint: u32| profile.test(footprints.get(footprint).rows[0]);
        let count = footprints.all.len() as u32;
        for own in 0..count {
            let all = (0..count)
                .map(|other| Close { footprint: other, similarity: formula(&profile, test(own), test(other)) });
            let expected: Vec<_> = all.filter(|close| close.similarity >= threshold).collect();
            assert_eq!(footprints.close_to(own), expected, "seed {seed}");
        }
    }
}

#[test]
fn duplicates_and_subsumed_tests_are_those_of_all_pairs() {
    let mut seen = BTreeSet::new();
    for (seed, threshold) in (0..100).zip([0.0, 0.5, 0.8, 1.0].into_iter().cycle()) {
        let profile = random_profile(seed);
        let mut expected = BTreeSet::new();
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for test in advisable(&profile) {
            let work: Vec<_> = test.calls.iter().map(|call| (call.trace, call.calls, call.receivers)).collect();
            groups.entry(work).or_default().push(test.id.clone());
            let own = branches(&profile, test);
            let larger = advisable(&profile)
                .filter(|other| own.is_subset(&branches(&profile, other)) && own != branches(&profile, other));
            let close = larger
                .map(|other| (formula(&profile, test, other), other))
                .filter(|&(similarity, _)| similarity >= threshold);
            if let Some((_, closest)) = close.min_by(|one, other| other.0.total_cmp(&one.0)) {
                expected.insert((Kind::Subsumed, vec![test.id.clone()], Some(closest.id.to_string())));
            }
        }
        expected.extend(groups.into_values().filter(|ids| ids.len() > 1).map(|ids| (Kind::Duplicate, ids, None)));
        let advice = Suite::read(&profile).advise(threshold);
        assert!(advice.iter().all(|row| !row.is_strong()), "without source nothing is strong");
        assert_eq!(advice.len(), expected.len(), "seed {seed}");
        assert_eq!(
            advice
                .into_iter()
                .map(|row| (row.kind(), row.tests.clone(), row.target().map(String::from)))
                .collect::<BTreeSet<_>>(),
            expected
        );
        seen.extend(expected.into_iter().map(|(kind, ..)| kind));
    }
    assert_eq!(seen, BTreeSet::from([Kind::Duplicate, Kind::Subsumed]));
}
