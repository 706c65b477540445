//! Whose work it is, and its figures.

use expect_test::{Expect, expect};

use super::kit::{profile, show};

#[track_caller]
fn check(script: &str, expected: Expect) {
    expected.assert_eq(&show::work(&profile(script)));
}

/// Shows the calls, the calls before the assertion and the receivers of the first test.
#[track_caller]
fn check_figures(script: &str, expected: Expect) {
    let profile = profile(script);
    let figures = profile.tests[0].calls.iter().map(|call| {
        let name = &profile.method(call.method).name;
        format!("{name}: calls={} before={} receivers={}", call.calls, call.calls_before_assertion, call.receivers)
    });
    expected.assert_eq(&show::joined(figures, "\n"));
}

#[test]
fn each_test_has_its_own_lines_and_its_helpers_apart() {
    check(
        "test CartTest#adds | ran Cart.add 4 6 7 | ran CartTest.fill | ran CartTest.adds
         test CartTest#removes | ran Cart.add 4 5",
        expect![[r#"
            CartTest#adds pass | add [4 6 7] calls=1 | helper adds | helper fill
            CartTest#removes pass | add [4 5] calls=1"#]],
    );
}

#[test]
fn a_tests_threads_add_up_their_calls_but_not_their_receivers() {
    check_figures(
        "test CartTest#adds | ran Cart.add | calls 5 | before 1 | receivers 2 | ran Cart.add | calls 2 | receivers 3",
        expect!["add: calls=7 before=3 receivers=3"],
    );
}

#[test]
fn a_constructor_has_one_receiver_per_call_up_to_the_cap() {
    check_figures(
        "test CartTest#adds | ran Cart.<init> | calls 5 | ran Cart.log | calls 5",
        expect![[r#"
        <init>: calls=5 before=5 receivers=5
        log: calls=5 before=5 receivers=0"#]],
    );
    check_figures(
        "jvm | cap 3
         test CartTest#adds | ran Cart.<init> | calls 5",
        expect!["<init>: calls=5 before=5 receivers=3"],
    );
    check_figures(
        "jvm | cap 0
         test CartTest#adds | ran Cart.<init> | calls 5",
        expect!["<init>: calls=5 before=5 receivers=0"],
    );
}

#[test]
fn a_method_that_was_already_running_is_not_the_tests() {
    check("test CartTest#adds | ran Cart.add 4 5 | calls 0", expect!["CartTest#adds pass"]);
}

#[test]
fn initialisers_and_fixtures_belong_to_no_test() {
    check(
        "startup | ran Cart.log
         fixture CartTest | ran Cart.add 4 5
         initializer Cart | ran Cart.<clinit>
         test CartTest#adds
         unowned | ran Cart.<init>",
        expect![[r#"
            CartTest#adds pass
            Initializer(Cart) in app: <clinit> [2]
            Fixture(CartTest) in app: add [4 5]
            Startup in app: log [9]
            Unowned in app: <init> [1]"#]],
    );
}

#[test]
fn a_fixture_of_no_class_is_start_up() {
    check(
        "fixture | ran Cart.log
         test CartTest#adds",
        expect![[r#"
            CartTest#adds pass
            Startup in app: log [9]"#]],
    );
}

#[test]
fn shared_work_is_united_within_a_module_and_not_across_modules() {
    check(
        "fixture CartTest | ran Cart.add 4 5
         jvm
         fixture CartTest | ran Cart.add 4 6 7
         jvm | module other
         fixture CartTest | ran Cart.add 4 5",
        expect![[r#"
            Fixture(CartTest) in app: add [4 5 6 7]
            Fixture(CartTest) in other: add [4 5]"#]],
    );
}

#[test]
fn a_repeat_unites_coverage_and_keeps_the_first_counts() {
    check(
        "test CartTest#adds | ran Cart.add 4 5 | calls 2
         test CartTest#adds | ran Cart.add 4 6 7 | calls 9 | ran Cart.log | calls 9",
        expect!["CartTest#adds pass | add [4 5 6 7] calls=2 | log [9] calls=9"],
    );
}

#[test]
fn a_retried_test_has_the_figures_of_its_last_attempt() {
    check(
        "reruns
         test CartTest#adds | ran Cart.add 4 5 | calls 2 | throws AssertionError
         test CartTest#adds | ran Cart.add 4 6 7",
        expect!["CartTest#adds pass after 2 attempts | add [4 6 7] calls=1"],
    );
}

#[test]
fn an_unmeasured_method_still_has_its_calls() {
    check(
        "unprobed Cart.add
         test CartTest#adds | ran Cart.add | calls 2",
        expect!["CartTest#adds pass | add [] calls=2"],
    );
}
