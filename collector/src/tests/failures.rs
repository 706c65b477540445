//! Outcomes: of one test, of a class as a whole, and over retries and repeats.

use expect_test::{Expect, expect};

use super::kit::{profile, show};

#[track_caller]
fn check(script: &str, expected: Expect) {
    expected.assert_eq(&show::outcomes(&profile(script)));
}

#[test]
fn a_test_passes_is_skipped_or_never_finishes() {
    check(
        "test CartTest#adds
         test CartTest#removes | skipped
         test PriceTest#rounds | hangs",
        expect![[r#"
            CartTest#adds pass
            CartTest#removes skip
            PriceTest#rounds(int) unfinished
            incomplete: the JVM ended during PriceTest#rounds(int)"#]],
    );
}

#[test]
fn the_first_failure_tells_an_assertion_from_any_other() {
    check(
        "test CartTest#adds | throws org.junit.ComparisonFailure<AssertionError | throws IllegalStateException
         test CartTest#removes | throws IllegalStateException | cause AssertionError | throws AssertionError",
        expect![[r#"
            CartTest#adds fail-ae
            CartTest#removes fail-re"#]],
    );
}

#[test]
fn a_missing_member_would_not_compile_wherever_it_is_thrown() {
    check(
        "test CartTest#adds | throws AssertionError | cause NoSuchMethodError
         test CartTest#removes | throws AssertionError | suppressed NoClassDefFoundError: Gone",
        expect![[r#"
            CartTest#adds fail-ce
            CartTest#removes fail-ce"#]],
    );
}

#[test]
fn other_linkage_errors_are_run_time_errors() {
    check("test CartTest#adds | throws UnsatisfiedLinkError<LinkageError", expect!["CartTest#adds fail-re"]);
}

#[test]
fn an_expected_exception_that_never_came_is_a_failed_assertion() {
    check(
        "test CartTest#adds | throws org.testng.TestException: Method adds should have thrown an exception
         test CartTest#removes | throws org.testng.TestException: Expected exception of type A but got B",
        expect![[r#"
            CartTest#adds fail-ae
            CartTest#removes fail-re"#]],
    );
}

#[test]
fn a_class_that_could_not_be_initialised_fails_as_its_initialiser_did() {
    check(
        "initializer Cart | throws NoSuchFieldError
         test CartTest#adds | throws NoClassDefFoundError: Could not initialize class Cart
         test CartTest#removes | throws NoClassDefFoundError: Could not initialize class Other",
        expect![[r#"
            CartTest#adds fail-ce
            CartTest#removes fail-re"#]],
    );
}

#[test]
fn a_failure_is_kept_as_java_prints_it() {
    let profile =
        profile("test CartTest#adds | throws AssertionError: too few | suppressed Error | cause Exception: why");
    expect![[r#"
        java.lang.AssertionError: too few
        Suppressed: java.lang.Error
        Caused by: java.lang.Exception: why
    "#]]
    .assert_eq(&profile.tests[0].failure.as_ref().unwrap().stack_trace);
}

#[test]
fn a_failure_or_a_skip_of_a_whole_class_is_that_of_each_test() {
    check(
        "class CartTest | throws IllegalStateException
         class PriceTest",
        expect![[r#"
            CartTest#adds fail-re
            CartTest#removes fail-re
            PriceTest#rounds(int) skip"#]],
    );
}

#[test]
fn junit_4s_initialization_error_is_no_test() {
    check(
        "test CartTest#initializationError | throws NoClassDefFoundError: Gone",
        expect![[r#"
        CartTest#adds fail-ce
        CartTest#removes fail-ce"#]],
    );
}

#[test]
fn a_failed_tear_down_overturns_only_the_passes_of_tests_that_ran() {
    check(
        "test CartTest#adds
         after CartTest | throws IllegalStateException",
        expect!["CartTest#adds fail-re"],
    );
    check(
        "test CartTest#adds | throws AssertionError
         test CartTest#removes | skipped
         after CartTest | throws IllegalStateException",
        expect![[r#"
            CartTest#adds fail-ae
            CartTest#removes skip"#]],
    );
}

#[test]
fn a_failure_of_a_suite_overturns_no_pass_and_makes_the_run_incomplete() {
    check(
        "test CartTest#adds
         members AllTests | member CartTest#adds | throws IllegalStateException: no server",
        expect![[r#"
            CartTest#adds pass
            incomplete: AllTests failed outside any known test: java.lang.IllegalStateException: no server"#]],
    );
}

#[test]
fn a_failed_data_provider_leaves_the_rows_before_it() {
    check(
        "test CartTest#adds | row 0
         members | member CartTest#adds | throws IllegalStateException",
        expect![[r#"
            CartTest#adds fail-re
            CartTest#adds[1] pass"#]],
    );
}

#[test]
fn junit_3s_warning_is_a_notice() {
    check(
        "test junit.framework.TestSuite$1#warning | throws AssertionError: No tests found in CartTest",
        expect!["notice: JUnit warns: No tests found in CartTest"],
    );
}

#[test]
fn a_retry_by_the_build_takes_the_place_of_a_failure_and_a_repeat_does_not() {
    check(
        "reruns
         test CartTest#adds | throws AssertionError
         test CartTest#adds",
        expect!["CartTest#adds pass after 2 attempts"],
    );
    check(
        "reruns
         test CartTest#adds | throws AssertionError
         reruns
         test CartTest#adds",
        expect!["CartTest#adds fail-ae"],
    );
}

#[test]
fn a_named_series_of_retries_spans_jvms() {
    check(
        "reruns task
         test CartTest#adds | throws AssertionError
         jvm
         reruns task
         test CartTest#adds",
        expect!["CartTest#adds pass after 2 attempts"],
    );
    check(
        "reruns task
         test CartTest#adds | throws AssertionError
         jvm
         reruns other
         test CartTest#adds",
        expect!["CartTest#adds fail-ae"],
    );
}

#[test]
fn testngs_retry_is_the_same_case() {
    check(
        "test CartTest#adds | row 0 | throws AssertionError | retried
         test CartTest#adds | row 0",
        expect!["CartTest#adds[1] pass after 2 attempts"],
    );
}
