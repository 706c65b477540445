//! One pair with a test of each kind, judged from a table of kills.

use std::convert::Infallible;

use Outcome::{FailAe, Pass, Skip};
use suitescope_mutants::Judged;
use suitescope_specimens::java;

use super::*;
use crate::testing::profile;
use crate::{ChangedFile, CrossRun, Reruns, Side};

/// Of both programs. The digit is the line, and 9 is the one in the edited method.
const MUTANTS: [&str; 6] = ["m1", "m2", "m3", "m4", "new9", "other9"];

/// Answers a trial from words such as `a:m1,m2`, for the mutants that each test kills, or `a:!` if it fails alone.
fn judged(trial: &Trial, kills: &str) -> Mutation {
    let all =
        kills.split(' ').filter_map(|word| word.split_once(':')).map(|(test, kills)| (format!("T#{test}"), kills));
    let (failing, tests): (Vec<_>, Vec<_>) =
        all.filter(|(test, _)| (trial.wants_test)(TestRef::new(test))).partition(|(_, kills)| *kills == "!");
    let mutant = |id: &&str| Mutant {
        id: (*id).into(),
        method: if id.ends_with('9') { "P#edited()" } else { "P#same()" }.into(),
        descriptor: "()V".into(),
        line: id[id.len() - 1..].parse().unwrap(),
        ..Mutant::default()
    };
    let judge = |mutant: Mutant| {
        let killers = (0..).zip(&tests).filter(|(_, (_, kills))| kills.split(',').any(|id| id == mutant.id));
        let killers: Vec<u32> = killers.map(|(number, _)| number).take(if trial.is_matrix { 99 } else { 1 }).collect();
        let status = if killers.is_empty() { Status::Survived } else { Status::Killed };
        Judged { mutant, status, killed_by: killers.into_iter().collect(), ..Judged::default() }
    };
    Mutation {
        mutants: MUTANTS.iter().map(mutant).filter(|mutant| (trial.wants_mutant)(mutant)).map(judge).collect(),
        tests: tests.iter().map(|(test, _)| test.as_str().into()).collect(),
        not_passing: failing.iter().map(|(test, _)| test.as_str().into()).collect(),
        ..Mutation::default()
    }
}

/// `kept` is unchanged, `edited` refactored, `mended` repaired, `gone` and `twin` deleted, `off` now skipped, `from`
/// renamed to `to`, and `fresh` added. `old` and `new` say what each version's tests kill.
#[track_caller]
fn check(old: &str, new: &str, expected: &[&str]) {
    let before = java(
        r#"class P { void same() {} void edited() {} }
                class T { void kept() {} void edited() { Math.abs(1); } void mended() { Math.abs(2); } void gone() { notify(); }
                void twin() { notify(); } void off() {} void from() { hashCode(); } }"#,
    );
    let after = java(
        r#"class P { void same() {} void edited() { notify(); } }
                class T { void kept() {} void edited() { Math.abs(3); } void mended() { Math.abs(4); } void off() {}
                void to() { hashCode(); } void fresh() { toString(); } }"#,
    );
    let run = |compiled, names: &str, (odd, outcome): (&str, Outcome)| {
        profile(
            compiled,
            &Vec::from_iter(names.split(' ').map(|name| (name, if name == odd { outcome } else { Pass }))),
        )
    };
    let (old_names, new_names) = ("kept edited mended gone twin off from", "kept edited mended off to fresh");
    let own = [run(&before, old_names, ("", Pass)), run(&after, new_names, ("off", Skip))];
    let [forward, backward] = [run(&before, old_names, ("mended", FailAe)), run(&after, new_names, ("", Pass))]
        .map(|profile| CrossRun { profile, stubs: Vec::new() });
    let sides = own.each_ref().map(|profile| Side::new(profile, &|_, _| None));
    let difference = Difference::between(&sides[0], &sides[1]);
    let mut pair = difference.classify(&forward, &backward, &Reruns::default());
    pair.changed_files = Some(vec![ChangedFile { lines: vec![9], ..ChangedFile::default() }]);
    let mut judge =
        |trial: &Trial| Ok::<_, Infallible>(judged(trial, if trial.stage == Stage::NewOnNew { new } else { old }));
    let Ok(()) = difference.weigh_kills(&mut pair, &forward.profile, &mut judge);

    let mut found = Vec::new();
    for row in &pair.tests {
        found.extend(row.mutants_lost.filter(|&count| count > 0).map(|count| format!("{} loses {count}", row.id)));
        found.extend(row.mutants_gained.filter(|&count| count > 0).map(|count| format!("{} gains {count}", row.id)));
    }
    let offenders = pair.findings.iter().filter(|it| it.rule == Rule::Weakened).filter_map(|it| it.test.as_ref());
    found.extend(offenders.map(|test| format!("{test} weakens")));
    found.extend(pair.mutants.unwrap().survivors.iter().map(|mutant| format!("{} survives", mutant.id)));
    found.extend(pair.notices);
    assert_eq!(found, expected);
}

#[test]
fn a_kill_is_lost_only_if_no_test_of_the_new_suite_makes_it() {
    let new = "kept:m1,new9,other9 edited:m2 fresh:m3";
    check("gone:m1,m2,m3", new, &["T#fresh gains 1"]);
    check("edited:m2,m4", new, &["T#edited loses 1", "T#fresh gains 1", "T#edited weakens"]);
}

#[test]
fn each_of_two_deleted_twins_loses_what_both_killed() {
    let expected = ["T#gone loses 1", "T#twin loses 1", "T#gone weakens", "T#twin weakens"];
    check("gone:m1 twin:m1", "kept:new9,other9", &expected);
}

#[test]
fn a_repair_answers_only_for_methods_that_did_not_change() {
    check("mended:m1,m2,new9", "mended:m1,other9", &["T#mended loses 1", "T#mended weakens", "new9 survives"]);
}

#[test]
fn skipping_a_test_weakens_and_renaming_one_neither_loses_nor_gains() {
    check("off:m1 from:m2", "to:m2 fresh:m2 kept:new9,other9", &["T#off weakens"]);
}

#[test]
fn a_mutant_on_a_changed_line_survives_unless_any_test_kills_it() {
    check("", "fresh:new9", &["T#fresh gains 1", "other9 survives"]);
}

#[test]
fn a_test_that_fails_alone_is_not_said_to_lose_nothing() {
    check("gone:!", "kept:new9,other9", &["T#gone does not pass alone, so the mutants that it kills are unknown"]);
}
