//! A minimal suite.

use std::collections::BTreeSet;

use suitescope_mutants::{Judged, Mutation, Numbers};
use suitescope_profile::{Call, Line, Method, Outcome, Overhead, OverheadKind, Profile, Test, Trace};

use crate::{Goal, minimize};

/// Each test is its id, and the methods that it ran as digits. Each method has one line. A `!` makes it fail.
fn profile(tests: &str) -> Profile {
    let mut profile = Profile::default();
    for number in 1..=10 {
        profile
            .methods
            .push(Method { lines: vec![Line { number, instructions: 1, decisions: vec![] }], ..Method::default() });
        profile.traces.push(Trace { lines: vec![(number, 1)], ..Trace::default() });
    }
    for (id, ran) in tests.split(' ').filter_map(|test| test.split_once(':')) {
        let call = |method| Call { method, trace: method, ..Call::default() };
        let calls = ran.chars().filter_map(|digit| digit.to_digit(10)).map(call).collect();
        let outcome = if ran.contains('!') { Outcome::FailAe } else { Outcome::Pass };
        profile.tests.push(Test { id: id.into(), outcome, calls, ..Test::default() });
    }
    profile
}

#[track_caller]
fn check(tests: &str, covering: &[&str], unjudged: &[&str]) {
    let profile = profile(tests);
    let minimal = minimize(&profile, Goal::default());
    assert_eq!(minimal.covering.iter().map(|kept| kept.id.as_str()).collect::<Vec<_>>(), covering);
    assert_eq!(minimal.unjudged.iter().map(|id| id.as_str()).collect::<Vec<_>>(), unjudged);
}

#[test]
fn the_test_that_adds_most_comes_first() {
    check("a:0 b:123 c:12", &["b", "a"], &[]);
}

#[test]
fn an_early_pick_goes_if_later_ones_cover_it() {
    check("a:0123 b:014 c:235", &["b", "c"], &[]);
}

#[test]
fn a_test_that_failed_or_ran_nothing_is_kept_and_covers_nothing() {
    check("a:01! b: c:0", &["c"], &["a", "b"]);
}

#[test]
fn a_tests_cases_stay_together() {
    check("a[1]:0 a[2]:1 b:1", &["a"], &[]);
}

#[test]
fn a_minimal_suite_loses_nothing_and_has_no_spare_test() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut test = |id| format!("t{id:02}:{}", ('0'..='9').filter(|_| random.u8(..4) == 0).collect::<String>());
        let profile = profile(&(0..20).map(&mut test).collect::<Vec<_>>().join(" "));
        let kept: Vec<_> = minimize(&profile, Goal::default()).covering.iter().map(|kept| kept.id.as_str()).collect();
        let covered = |is_run: &dyn Fn(&str) -> bool| -> BTreeSet<_> {
            profile
                .tests
                .iter()
                .filter(|test| is_run(&test.id))
                .flat_map(|test| &test.calls)
                .map(|it| it.method)
                .collect()
        };
        assert_eq!(covered(&|id| kept.contains(&id)), covered(&|_| true), "seed {seed}");
        assert!(kept.iter().all(|&spare| covered(&|id| id != spare && kept.contains(&id)) != covered(&|_| true)));
    }
}

/// A test's class is the first letter of its id, and its time is the number after that. `fixtures` are by class.
#[track_caller]
fn check_by_time(tests: &str, fixtures: &[(&str, u64)], expected: &[&str]) {
    let mut profile = profile(tests);
    for test in &mut profile.tests {
        test.class = test.id[..1].into();
        test.duration_ns = test.id[1..].trim_end_matches(char::is_alphabetic).parse().unwrap();
    }
    for &(class, duration_ns) in fixtures {
        let kind = OverheadKind::Fixture { members: Vec::new() };
        profile.overheads.push(Overhead { module: 0, class: class.into(), kind, duration_ns });
    }
    let minimal = minimize(&profile, Goal { by_time: true, mutation: None });
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(minimal.covering.iter().map(|kept| kept.id.as_str()))), expected);
}

#[test]
fn by_time_several_quick_tests_beat_one_slow_one() {
    check_by_time("A90:012 B1:0 B2:1 B3:2", &[], &["B1", "B2", "B3"]);
}

#[test]
fn by_time_a_quick_test_is_slow_if_its_fixture_is() {
    check_by_time("A1:01 B5:0 B6:1", &[("A", 50)], &["B5", "B6"]);
}

#[test]
fn by_time_a_fixture_is_paid_once_for_all_its_tests() {
    check_by_time("A1a:0 A1b:1 A1c:2 B30a:0 B30b:1 B30c:2 C0:012", &[("A", 50), ("C", 80)], &["A1a", "A1b", "A1c"]);
}

#[test]
fn by_time_a_fixture_costs_nothing_where_a_test_that_must_stay_pays_it() {
    check_by_time("A1:0 A2:! B9:0", &[("A", 50)], &["A1"]);
}

/// The matrix knows the tests `a` to `c`. Each mutant is its killers.
#[track_caller]
fn check_kills(tests: &str, mutants: &[&str], expected_dropped: &[&str]) {
    let judged = |killers: &&str| {
        let mut killed_by = Numbers::default();
        killers.bytes().for_each(|letter| killed_by.insert(u32::from(letter - b'a')));
        Judged { killed_by, ..Judged::default() }
    };
    let known = ["a", "b", "c"].map(Into::into).into();
    let mutation = Mutation { tests: known, mutants: mutants.iter().map(judged).collect(), ..Mutation::default() };
    let profile = profile(tests);
    let minimal = minimize(&profile, Goal { by_time: false, mutation: Some(&mutation) });
    assert_eq!(minimal.dropped.iter().map(|id| id.as_str()).collect::<Vec<_>>(), expected_dropped);
}

#[test]
fn a_test_that_adds_only_a_kill_is_kept() {
    check_kills("a:01 b:0 c:0", &["ab", "c"], &["b"]);
}

#[test]
fn a_kill_by_a_test_that_stays_anyway_needs_no_other() {
    check_kills("a:01 b:0 c:", &["bc"], &["b"]);
}

#[test]
fn a_test_whose_kills_are_not_known_is_kept() {
    check_kills("a:01 b:0 d:0", &[], &["b"]);
}
