//! Profiles of a real class, whose tests are said to have run some of its lines.

use std::collections::BTreeSet;

use expect_test::{Expect, expect};
use suitescope_classfile::{ClassFile, text};
use suitescope_profile::{
    Call, Class, Failure, Line, Method, Outcome, Profile, SharedKind, SharedWork, SourceFile, Test, Trace,
};
use suitescope_specimens::{Compiled, java};

use super::why;
use crate::LastPasses;

/// As it was when the tests passed.
fn before() -> Compiled {
    java(
        r#"class Till {
            static int rate = 20;
            int total(int a) { return a + 1; }
            int tax(int a) {
                int b = a * 2;
                return b / 7;
            }
            int round(int a) { return a / 10; }
            int fee() { return 3; }
            Runnable later() { return () -> fee(); }
        }"#,
    )
}

/// Every line has moved down. The comments give the lines' numbers, and mark those that were edited.
fn after() -> Compiled {
    java(
        r#"class Till {
            Runnable sooner() { return () -> {}; }
            static int rate = 21;                       // 3 edited
            int total(int a) { return 1 + a; }          // 4 edited
            int tax(int a) {
                int b = a * 2;                          // 6
                return b / 9;                           // 7 edited
            }
            int round(int a) { return a / 11; }         // 9 edited
            int fee() { return 3; }                     // 10
            Runnable later() { return () -> fee(); }    // 11
        }"#,
    )
}

fn classes(compiled: &Compiled) -> Vec<Class> {
    compiled.classes().into_iter().map(|it| Class { name: it.name, bytes: it.bytes, ..Class::default() }).collect()
}

fn program() -> Profile {
    let mut profile = Profile { classes: classes(&after()), files: vec![SourceFile::default()], ..Profile::default() };
    let class = ClassFile::parse(&profile.classes[0].bytes).unwrap();
    for method in &class.methods {
        let numbers: BTreeSet<_> = class.code(method).unwrap().unwrap().instructions.iter().map(|it| it.line).collect();
        let line = |number: u16| Line { number: number.into(), instructions: 1, decisions: Vec::new() };
        let (name, descriptor) = (text(method.name).into(), text(method.descriptor).into());
        let lines = numbers.into_iter().map(line).collect();
        profile.methods.push(Method { id: class.method_id(method), name, descriptor, lines, ..Method::default() });
    }
    profile
}

fn calls(profile: &mut Profile, numbers: &[u32]) -> Vec<Call> {
    let mut calls = Vec::new();
    for (method, Method { lines, .. }) in (0..).zip(&profile.methods) {
        let lines: Vec<_> = lines.iter().filter(|it| numbers.contains(&it.number)).map(|it| (it.number, 1)).collect();
        if !lines.is_empty() {
            calls.push(Call { method, trace: profile.traces.len() as u32, ..Call::default() });
            profile.traces.push(Trace { lines, ..Trace::default() });
        }
    }
    calls
}

/// Each test is `NAME:LINES`, with `!` after the name if it fails, and then any `@FRAME`. The names `fixture` and
/// `clinit` are shared work.
fn profile(tests: &str) -> Profile {
    let mut profile = program();
    for (name, rest) in tests.split(' ').filter_map(|test| test.split_once(':')) {
        let (lines, frame) = rest.split_once('@').unwrap_or((rest, ""));
        let calls = calls(&mut profile, &lines.split(',').filter_map(|it| it.parse().ok()).collect::<Vec<_>>());
        let kind = match name {
            "fixture" => SharedKind::Fixture("T".into()),
            "clinit" => SharedKind::Initializer("Till".into()),
            _ => {
                let stack_trace = format!("Error\n\tat app//Till.{frame}\n");
                let failure = name.ends_with('!').then(|| Failure { stack_trace, ..Failure::default() });
                let outcome = if failure.is_some() { Outcome::FailRe } else { Outcome::Pass };
                let id = name.trim_end_matches('!').into();
                profile.tests.push(Test { id, class: "T".into(), outcome, failure, calls, ..Test::default() });
                continue;
            }
        };
        let methods = calls.iter().map(|call| (call.method, call.trace)).collect();
        profile.shared.push(SharedWork { kind, module: 0, methods, helpers: Vec::new(), reads: Vec::new() });
    }
    profile
}

/// `passed` are the tests that passed on the old code. A group is shown as its tests, its lines, and its nearest
/// passing test. `*` marks an edited line, and `+` another of a changed method.
#[track_caller]
fn check(tests: &str, passed: &str, expected: Expect) {
    let profile = profile(tests);
    let old: Vec<_> = passed.split_whitespace().map(|id| Test { id: id.into(), ..Test::default() }).collect();
    let mut passes = LastPasses::default();
    passes.follow_tests(&old, &profile.tests, &profile.run);
    passes.follow_classes(&classes(&before()), &profile.classes);

    let mut shown = Vec::new();
    for group in why(&profile, &passes, 9) {
        let mut words = vec![group.tests.iter().map(|test| test.id.as_str()).collect::<String>() + ":"];
        for suspect in &group.suspects {
            assert_eq!(suspect.changed.is_some(), group.since.is_some());
            let mark = if suspect.is_edited { "*" } else { &"+"[..usize::from(suspect.changed == Some(true))] };
            words.push(format!("{}{mark}", suspect.line.unwrap()));
        }
        words.extend(group.nearest_passing.map(|test| format!("near {}", test.id)));
        shown.push(words.join(" "));
    }
    expected.assert_eq(&shown.join("; "));
}

#[test]
fn without_history_the_line_that_only_failing_tests_ran_is_first() {
    check("a!:4,10 b!:4,9,10 c:4 d:4,9", "", expect!["ab: 10 4 9 near c"]);
}

#[test]
fn failures_that_share_only_what_passing_tests_run_too_are_apart() {
    check("a!:4,9 b!:4,10 c:4 d:4 e:4", "", expect!["a: 9 4 near c; b: 10 4 near c"]);
}

#[test]
fn the_stack_trace_breaks_a_tie_and_adds_the_lines_that_coverage_missed() {
    check("a!:4,9", "", expect!["a: 9 4"]);
    check("a!:4,9@total(Till.java:4)", "", expect!["a: 4 9"]);
    check("a!:4@tax(Till.java:7)", "", expect!["a: 7 6 4"]);
}

#[test]
fn the_edited_line_is_first_and_then_the_rest_of_its_method() {
    check("a!:6,7,10 b:6,7", "a", expect!["a: 7* 6+ 10 near b"]);
}

#[test]
fn a_lambda_that_was_only_renumbered_has_not_changed() {
    check("a!:10,11", "a", expect!["a: 10 11"]);
}

#[test]
fn an_edit_that_all_failures_ran_beats_one_that_only_some_did() {
    check("a!:4,9 b!:4 c:4 d:4 e:4 f:4 g:4 h:4 i:4", "a b", expect!["ab: 4* 9* near c"]);
}

#[test]
fn a_harmless_edit_in_common_code_does_not_join_two_faults() {
    check("a!:4,9 b!:4,6,7 c:4", "a b", expect!["a: 9* 4* near c; b: 7* 4* 6+ near c"]);
}

#[test]
fn a_new_test_goes_with_an_edit_that_it_ran() {
    check("a!:9 b!:9,10 c:9 d:9 e:9", "a", expect!["ab: 9* 10 near c"]);
}

#[test]
fn a_changed_static_initialiser_is_a_suspect_and_an_unchanged_one_is_not() {
    check("clinit:3 a!:10", "a", expect!["a: 3* 10"]);
    check("clinit:3 a!:10", "", expect!["a: 10"]);
}

#[test]
fn tests_that_their_fixture_failed_have_its_lines() {
    check("fixture:9,10 a!: b!:", "", expect!["ab: 10 9"]);
}

#[test]
fn a_test_that_left_no_record_has_the_edits_or_else_no_suspect() {
    check("a!: b:4,6,7", "a", expect!["a: 3* 2* 9* 7* 4* 6+"]);
    check("a!: b!: c:4", "", expect!["ab:"]);
}
