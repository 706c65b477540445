//! Whole pairs, from small profiles.

use suitescope_profile::Outcome::{self, *};
use suitescope_profile::{Call, Method, Profile, Trace};
use suitescope_specimens::{Compiled, java};

use super::*;
use crate::testing::profile;

/// The runs of one pair.
#[derive(Default)]
struct Runs {
    old: Profile,
    new: Profile,
    old_on_new: CrossRun,
    new_on_old: CrossRun,
    reruns: Reruns,
}

impl Runs {
    /// Each version's tests come with their outcomes on their own program, and then on the other.
    fn of(
        old: &Compiled,
        old_tests: &[(&str, [Outcome; 2])],
        new: &Compiled,
        new_tests: &[(&str, [Outcome; 2])],
    ) -> Self {
        let run = |compiled, tests: &[(&str, [Outcome; 2])], program: usize| {
            profile(compiled, &Vec::from_iter(tests.iter().map(|(name, outcomes)| (*name, outcomes[program]))))
        };
        Self {
            old: run(old, old_tests, 0),
            new: run(new, new_tests, 0),
            old_on_new: CrossRun { profile: run(old, old_tests, 1), stubs: Vec::new() },
            new_on_old: CrossRun { profile: run(new, new_tests, 1), stubs: Vec::new() },
            ..Self::default()
        }
    }
}

/// `expected` holds each row in short, and then each rule that is broken.
#[track_caller]
fn check(runs: &Runs, expected: &[&str]) {
    let (old, new) = (Side::new(&runs.old, &|_, _| None), Side::new(&runs.new, &|_, _| None));
    let pair = Difference::between(&old, &new).classify(&runs.old_on_new, &runs.new_on_old, &runs.reruns);
    let mut found = Vec::new();
    for row in &pair.tests {
        let mut words = vec![row.id.to_string(), row.category.map_or(row.change.as_str(), Category::as_str).into()];
        words.extend(row.repairs.iter().map(|repair| repair.as_str().into()));
        words.extend(row.changed_helpers.iter().cloned());
        words.extend(row.renamed_to.as_ref().map(|to| format!("to {to}")));
        words.extend(row.branches_lost.filter(|&count| count > 0).map(|count| format!("loses {count}")));
        words.extend(row.branches_gained.filter(|&count| count > 0).map(|count| format!("gains {count}")));
        if row.flaky {
            words.push("flaky".into());
        }
        found.push(words.join(" "));
    }
    found.extend(pair.findings.iter().map(|finding| finding.rule.as_str().to_owned()));
    assert_eq!(found, expected);
}

const PASSES: [Outcome; 2] = [Pass, Pass];

fn two_tests() -> Compiled {
    java(r#"class T { void a() { notify(); } void b() { Math.abs(1); } }"#)
}

/// Makes each test of the run cover these branches of one method.
fn cover(run: &mut Profile, branches: &[&[u32]]) {
    run.methods = vec![Method::default()];
    for (trace, (test, branches)) in (0..).zip(run.tests.iter_mut().zip(branches)) {
        run.traces.push(Trace { branches: branches.to_vec(), ..Trace::default() });
        test.calls.push(Call { trace, ..Call::default() });
    }
}

#[test]
fn an_edited_test_is_repaired_only_if_the_old_one_fails() {
    let new = java(r#"class T { void a() { notify(); } void b() { Math.abs(2); } }"#);
    for (crossed, row) in [(FailAe, "T#b TestRep parameter-modified"), (Pass, "T#b TestModNotRep parameter-modified")] {
        let runs =
            Runs::of(&two_tests(), &[("a", PASSES), ("b", [Pass, crossed])], &new, &[("a", PASSES), ("b", PASSES)]);
        check(&runs, &["T#a unchanged", row]);
    }
}

#[test]
fn an_edited_helper_changes_a_test_indirectly_and_a_moved_one_does_not() {
    let old = java(r#"class T { void t() {} } class Tools { static void help() { Math.abs(1); } }"#);
    let edited = java(r#"class T { void t() {} } class Tools { static void help() { Math.abs(2); } }"#);
    let moved = java(r#"class T { void t() {} } class Toys { static void helpOut() { Math.abs(1); } }"#);
    check(&Runs::of(&old, &[("t", PASSES)], &edited, &[("t", PASSES)]), &["T#t indirect Tools#help()"]);
    check(&Runs::of(&old, &[("t", PASSES)], &moved, &[("t", PASSES)]), &["T#t unchanged"]);
}

#[test]
fn a_rename_keeps_both_categories_and_drops_no_test() {
    let new = java(r#"class T { void c() { notify(); } }"#);
    let runs = Runs::of(&two_tests(), &[("a", [Pass, FailAe])], &new, &[("c", PASSES)]);
    check(&runs, &["T#a TestDel(AE|RE) to T#c", "T#c TestAdd(P)"]);
}

#[test]
fn dropping_a_test_that_would_fail_is_an_offence_unless_it_cannot_link() {
    let both = two_tests();
    check(&Runs::of(&both, &[("a", [Pass, FailAe])], &both, &[]), &["T#a TestDel(AE|RE)", "hard-to-fix"]);
    check(&Runs::of(&both, &[("a", [Pass, FailAe])], &both, &[("a", [Skip, Skip])]), &["T#a unchanged", "hard-to-fix"]);
    check(&Runs::of(&both, &[("a", [Pass, FailCe])], &both, &[]), &["T#a TestDel(CE)"]);
}

#[test]
fn a_new_failure_is_a_regression_unless_it_passes_alone() {
    let mut runs = Runs::of(&two_tests(), &[("a", PASSES)], &two_tests(), &[("a", [FailAe, Pass])]);
    check(&runs, &["T#a unchanged", "regression"]);
    runs.reruns.alone = profile(&two_tests(), &[("a", Pass)]);
    check(&runs, &["T#a unchanged flaky"]);
}

#[test]
fn a_failure_by_chance_is_flaky_and_a_test_that_now_needs_another_is_a_regression() {
    let mut runs = Runs::of(&two_tests(), &[("a", PASSES)], &two_tests(), &[("a", [FailAe, Pass])]);
    for (kind, expected) in
        [(Dependence::Random, &["T#a unchanged flaky"][..]), (Dependence::Brittle, &["T#a unchanged", "regression"])]
    {
        runs.reruns.flakiness.insert((0, "T#a".into()), Flakiness { kind, because_of: Vec::new(), state: Vec::new() });
        check(&runs, expected);
    }
}

#[test]
fn only_branches_that_no_other_test_covers_are_lost_or_gained() {
    let (both, only_a) = ([("a", PASSES), ("b", PASSES)], [("a", PASSES)]);
    let mut runs = Runs::of(&two_tests(), &both, &two_tests(), &only_a);
    cover(&mut runs.old_on_new.profile, &[&[0], &[0, 1, 2]]);
    cover(&mut runs.new, &[&[0]]);
    check(&runs, &["T#a unchanged", "T#b TestDel(P) loses 2", "coverage-lost"]);

    let mut runs = Runs::of(&two_tests(), &only_a, &two_tests(), &both);
    cover(&mut runs.new, &[&[0], &[0, 1]]);
    check(&runs, &["T#a unchanged", "T#b TestAdd(P) gains 1"]);
}

#[test]
fn a_renamed_test_gains_no_branch() {
    let new = java(r#"class T { void c() { notify(); } }"#);
    let mut runs = Runs::of(&two_tests(), &[("a", PASSES)], &new, &[("c", PASSES)]);
    cover(&mut runs.new, &[&[0, 1]]);
    check(&runs, &["T#a TestDel(P) to T#c", "T#c TestAdd(P)"]);
}

#[test]
fn a_field_in_another_naming_style_is_no_other_argument() {
    let old = java(r#"class T { int _size, width; void t() { Math.abs(_size); } void u() { Math.abs(width); } }"#);
    let new =
        java(r#"class T { int size, height; void t() { Math.abs(size); notify(); } void u() { Math.abs(height); } }"#);
    let tests = [("t", PASSES), ("u", PASSES)];
    check(
        &Runs::of(&old, &tests, &new, &tests),
        &["T#t TestModNotRep call-added", "T#u TestModNotRep parameter-modified"],
    );
}

#[test]
fn a_changed_program_needs_a_test_that_fails_on_the_old_one() {
    let old = java(r#"class P { int a() { return 1; } void b() {} }"#);
    let reordered = java(r#"class P { void b() {} int a() { return 1; } }"#);
    let new = java(r#"class P { int a() { return 2; } void b() {} } class T { void t() {} }"#);
    check(&Runs::of(&old, &[], &reordered, &[]), &[]);
    check(&Runs::of(&old, &[], &new, &[("t", PASSES)]), &["T#t TestAdd(P)", "untested-change"]);
    check(&Runs::of(&old, &[], &new, &[("t", [Pass, FailAe])]), &["T#t TestAdd(AE|RE)"]);
}
