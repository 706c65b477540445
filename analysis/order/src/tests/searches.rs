//! What a search finds, and what it takes.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::pretend::Pretend;
use crate::{Finding, Kind, Settings};

const ONE_ROUND: Settings = Settings { rounds: 1, seed: 0, jobs: 1 };

fn describe(row: &Finding) -> String {
    let because_of = row.because_of.iter().map(|id| id.as_str()).collect::<BTreeSet<_>>();
    let mut words = vec![row.id.as_str(), row.kind.as_str()];
    words.extend(because_of.into_iter().chain(row.state.iter().map(String::as_str)));
    words.join(" ")
}

/// The rows are the same for every seed.
#[track_caller]
fn check(script: &str, expected: &[&str]) {
    for seed in 0..12 {
        let pretend = Pretend::new(script);
        let mut search = pretend.search(Settings { rounds: 5, seed, jobs: 1 });
        search.run().unwrap();
        assert_eq!(Vec::from_iter(search.findings().iter().map(describe)), expected, "with seed {seed}");
    }
}

#[track_caller]
fn check_count_with_each_seed(script: &str, findings: usize) {
    for seed in 0..4 {
        let pretend = Pretend::new(script);
        let mut search = pretend.search(Settings { seed, ..ONE_ROUND });
        search.run().unwrap();
        assert_eq!(search.findings().len(), findings, "with seed {seed}");
    }
}

/// So many classes of ten tests that do this.
fn crowd(prefix: &str, classes: usize, actions: &str) -> String {
    let mut script = String::new();
    for number in 0..classes * 10 {
        write!(script, "{prefix}{}#t{number} {actions};", number / 10).unwrap();
    }
    script
}

#[test]
fn a_victim_is_named_with_its_polluter_and_a_mere_reader_is_not() {
    check("A#v !f; A#other g!; A#sets +g; B#p +f; B#tidy +f -f", &["A#v victim B#p f", "A#other brittle A#sets g"]);
}

#[test]
fn a_test_that_always_fails_or_fails_only_after_itself_is_not_listed() {
    check("A#broken fails; A#once !f +f; B#never g!", &[]);
}

#[test]
fn a_cause_of_two_tests_is_found_whole_and_no_larger() {
    check("A#v !f&g; B#p +f; C#q +g; D#r +h", &["A#v victim B#p C#q f g"]);
    check("A#b f! g!; B#p +f; C#q +g", &["A#b brittle B#p C#q f g"]);
}

#[test]
fn writers_of_one_state_can_be_each_others_victims() {
    check("A#x !f +f; A#y !f +f", &["A#x victim A#y f", "A#y victim A#x f"]);
}

#[test]
fn the_test_that_fills_a_cache_first_is_found() {
    check("A#v c=_s !c; B#p +_s c=_s -_s", &["A#v victim B#p c"]);
}

#[test]
fn only_the_property_that_matters_is_named() {
    check("A#v !MODE; B#p +MODE +NOISE", &["A#v victim B#p property:MODE"]);
}

#[test]
fn state_that_no_code_shows_is_found_by_whole_orders() {
    check("A#v !_file; B#p +_file; C#idle", &["A#v victim B#p"]);
}

#[test]
fn a_declared_order_is_never_broken() {
    check("Fixed#first !f; Fixed#second +f; Fixed#third f! -f; A#reader !f", &[]);
}

#[test]
fn a_class_with_a_declared_order_can_still_pollute_and_be_a_victim() {
    check("Fixed#a +g; Fixed#v g! !f; FixedToo#idle; FixedToo#p +f", &["Fixed#v victim FixedToo#p f"]);
}

#[test]
fn a_random_test_is_never_taken_for_a_victim() {
    check("A#v !f; A#r coin f=g; B#p +f +g", &["A#v victim B#p f", "A#r random"]);
    check(&format!("{} B#p +f; C#r coin !f&g", crowd("A", 1, "")), &["C#r random"]);
}

#[test]
fn a_hang_or_an_exit_is_a_finding_and_hides_no_other() {
    let expected = ["A#h victim B#p f", "A#e victim B#p f", "A#v victim B#p f"];
    check("A#h hangs:f; A#e exits:f; A#v !f; B#p +f", &expected);
}

#[test]
fn a_failure_that_does_not_come_back_is_told_and_not_listed() {
    let pretend = Pretend::new("A#x crowded; B#y");
    let mut search = pretend.search(Settings { jobs: 2, ..ONE_ROUND });
    search.run().unwrap();
    assert_eq!((search.findings(), search.unconfirmed()), (vec![], vec!["A#x".into()]));
}

#[test]
fn one_round_finds_a_polluter_behind_its_cleaners_in_under_ten_suites() {
    let cleaners: String = (0..15).map(|number| format!("P#c{number} -f;")).collect();
    let script = format!("{} {} P#p +f; {cleaners} V#v !f;", crowd("Idle", 60, ""), crowd("Reader", 20, "!f&g"));
    for seed in 0..2 {
        let pretend = Pretend::new(&script);
        let mut search = pretend.search(Settings { seed, ..ONE_ROUND });
        search.run().unwrap();
        assert_eq!(Vec::from_iter(search.findings().iter().map(describe)), ["V#v victim P#p f"]);
        assert!(pretend.log.lock().unwrap().runs.len() < 9 * pretend.suite.tests.len());
    }
}

#[test]
fn hundreds_of_victims_of_one_cause_take_two_jvms_each() {
    let pretend = Pretend::new(&format!("{} P#p +f; P#cleans -f", crowd("V", 30, "!f")));
    let mut search = pretend.search(Settings { rounds: 5, ..ONE_ROUND });
    search.run().unwrap();
    assert_eq!(search.findings().iter().filter(|row| row.kind == Kind::Victim).count(), 300);
    assert!(pretend.log.lock().unwrap().orders.len() < 2 * 300 + 100);
}

#[test]
fn a_cleaner_that_no_code_shows_hides_no_victim() {
    let script = format!("{} P#p +f +_g; P#cleans -f; Hidden#cleans -_g !f&h", crowd("V", 20, "!f&_g"));
    check_count_with_each_seed(&script, 200);
}

#[test]
fn a_classmate_that_cleans_up_and_a_test_that_always_fails_hide_no_victim() {
    // All victims but one write the state too, so only the search for a known cause's other victims tries them.
    let script = format!("P#p +f; P#cleans f=g -f; A#reads !f; {} Z#broken fails !f -f", crowd("V", 20, "!f -f"));
    check_count_with_each_seed(&script, 201);
}

#[test]
fn victims_that_have_cached_the_damage_hide_no_cleaner() {
    let (caching, direct) = (crowd("C", 10, "_c=f !_c ~f"), crowd("V", 10, "!f ~f"));
    let script = format!("P#p +f; P#cleans -f; A#reads _c=f !_c; {caching} {direct} N#cleans f=g -f");
    check_count_with_each_seed(&script, 201);
}

#[test]
fn a_suite_with_nothing_to_find_takes_under_ten_suites_with_the_recorded_one() {
    let writers: String = (0..100).map(|number| format!("W{number}#w +f +n{number};")).collect();
    let pretend = Pretend::new(&(writers + &crowd("Reader", 40, "!f&g")));
    let mut search = pretend.search(Settings { rounds: 5, ..ONE_ROUND });
    search.run().unwrap();
    assert!(search.findings().is_empty() && search.untried_writers() > 0);
    assert!(pretend.log.lock().unwrap().runs.len() <= 9 * 500);
}

#[test]
fn a_seed_gives_the_same_orders_however_many_jobs_run_them() {
    let orders = |seed, jobs| {
        let pretend = Pretend::new(&format!("{} P#p +f; P#q +g; Z#b g!", crowd("V", 2, "!f")));
        pretend.search(Settings { rounds: 3, seed, jobs }).run().unwrap();
        let mut orders = pretend.log.into_inner().unwrap().orders;
        orders.sort();
        orders
    };
    assert_eq!(orders(1, 1), orders(1, 4));
    assert_ne!(orders(1, 1), orders(2, 1));
}

#[test]
fn every_order_is_one_that_a_build_could_produce() {
    let pretend = Pretend::new("A#x +f; A#y !f; A$In#z +g; A$In#w !g; Fixed#a +h; Fixed#b !f; Fixed#c; B#u !h; B#v !g");
    pretend.search(Settings { rounds: 8, ..ONE_ROUND }).run().unwrap();
    for order in &pretend.log.lock().unwrap().orders {
        let mut classes = Vec::from_iter(order.iter().map(|&at| pretend.suite.tests[at].class.as_str()));
        classes.dedup();
        let place = |class| classes.iter().position(|it| *it == class);
        assert_eq!(classes.len(), classes.iter().collect::<BTreeSet<_>>().len(), "{order:?}");
        assert!(place("A").zip(place("A$In")).is_none_or(|(outer, nested)| outer + 1 == nested), "{order:?}");
        assert!(order.iter().filter(|at| (4..7).contains(*at)).is_sorted(), "{order:?}");
    }
}

#[test]
fn a_stopped_search_keeps_what_it_had_confirmed() {
    let script = format!("{} P#p +f", crowd("V", 3, "!f"));
    let found = |most_jvms| {
        let mut pretend = Pretend::new(&script);
        pretend.most_jvms = most_jvms;
        let mut search = pretend.search(ONE_ROUND);
        assert!(search.run().is_err());
        search.findings().len()
    };
    assert_eq!(found(3), 0);
    assert!((1..30).contains(&found(60)));
}
