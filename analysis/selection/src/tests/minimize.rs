//! A minimal suite.

use std::collections::BTreeSet;

use suitescope_profile::{Call, Line, Method, Outcome, Profile, Test, Trace};

use crate::minimize;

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
    let minimal = minimize(&profile);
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
        let kept: Vec<_> = minimize(&profile).covering.iter().map(|kept| kept.id.as_str()).collect();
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
