//! What tests read, and whose work the start-up of a Spring context is.

use expect_test::{Expect, expect};
use suitescope_profile::{Profile, ReadIndex};

use super::kit::{Recorded, cart, profile, show};
use crate::Known;

/// Shows each row and each piece of shared work with its reads.
#[track_caller]
fn check(profile: Profile, expected: Expect) {
    let targets = |reads: &[ReadIndex]| {
        show::joined(reads.iter().map(|&index| format!("{:?}", profile.reads[index as usize].target)), " ")
    };
    let tests = profile.tests.iter().map(|test| format!("{}: {}", test.id, targets(&test.reads)));
    let shared = profile.shared.iter().map(|work| format!("{:?}: {}", work.kind, targets(&work.reads)));
    let lines = tests.chain(shared).map(|line| line.trim_end().replace('"', ""));
    expected.assert_eq(&show::joined(lines, "\n"));
    assert!(profile.reads.is_sorted());
}

#[test]
fn a_file_in_a_root_or_a_jar_is_a_resource_and_any_other_goes_by_its_path() {
    check(
        profile(
            "test CartTest#adds | opened data/a | opened target/classes/a/b | opened target/test-classes/a/b | opened !c",
        ),
        expect!["CartTest#adds: Resource(a/b) Resource(c) File(data/a)"],
    );
}

#[test]
fn a_file_above_the_modules_counts_only_within_their_repository() {
    let recorded = Recorded::of(&cart(), "test CartTest#adds | opened ../LICENSE | opened /etc/hosts");
    check(recorded.collect(Known::Nothing), expect!["CartTest#adds:"]);
    recorded.mark_as_repository();
    check(recorded.collect(Known::Nothing), expect!["CartTest#adds: File(../LICENSE)"]);
}

#[test]
fn what_a_library_caches_is_unowned() {
    check(
        profile("test CartTest#adds | cached a | opened b"),
        expect![[r#"
        CartTest#adds: File(b)
        Unowned: File(a)"#]],
    );
}

#[test]
fn a_scope_that_read_only_outside_the_project_is_no_work() {
    check(
        profile("fixture CartTest | opened /etc/hosts \n initializer Cart | opened a"),
        expect!["Initializer(Cart): File(a)"],
    );
}

#[test]
fn repeats_of_a_test_unite_their_reads() {
    check(
        profile("test CartTest#adds | opened b \n jvm \n test CartTest#adds | opened a | opened b"),
        expect!["CartTest#adds: File(a) File(b)"],
    );
}

#[test]
fn a_run_has_reads_if_every_jvm_had_its_hooks_and_watched_the_whole_project() {
    let has_reads = |script| profile(script).run.has_reads;
    assert!(has_reads("jvm | watches app"));
    assert!(!has_reads("jvm | watches app \n jvm"));
    assert!(!has_reads("jvm | watches app | unhooked"));
    assert!(!has_reads("jvm | watches app/target"));
}

/// Both classes have a test, and the first loads a context.
fn with_context(more: &str) -> Profile {
    profile(&format!(
        "test CartTest#adds \n test PriceTest#rounds \n startup CartTest | context 1 | opened a \n {more}"
    ))
}

#[test]
fn a_context_is_the_work_of_each_class_that_gets_it() {
    check(
        with_context("startup PriceTest | context 1"),
        expect![[r#"
        CartTest#adds:
        PriceTest#rounds(int):
        Context(CartTest): File(a)
        Context(PriceTest): File(a)"#]],
    );
}

#[test]
fn a_class_with_another_context_has_no_part_in_it() {
    check(
        with_context("startup PriceTest | context 2 | opened b"),
        expect![[r#"
        CartTest#adds:
        PriceTest#rounds(int):
        Context(CartTest): File(a)
        Context(PriceTest): File(b)"#]],
    );
}

#[test]
fn a_class_uses_the_ancestors_of_its_context() {
    check(
        with_context("startup PriceTest | context 2 1 | opened b"),
        expect![[r#"
        CartTest#adds:
        PriceTest#rounds(int):
        Context(CartTest): File(a)
        Context(PriceTest): File(a) File(b)"#]],
    );
}

#[test]
fn a_context_with_a_user_that_has_no_tests_stays_start_up() {
    check(
        with_context("startup | context 1"),
        expect![[r#"
        CartTest#adds:
        PriceTest#rounds(int):
        Startup: File(a)"#]],
    );
    check(
        with_context("startup Cart | context 1"),
        expect![[r#"
        CartTest#adds:
        PriceTest#rounds(int):
        Startup: File(a)"#]],
    );
}
