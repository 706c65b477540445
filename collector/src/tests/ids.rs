//! From each framework's name for a test to its id and its cases.

use expect_test::{Expect, expect};

use super::kit::{profile, show};

#[track_caller]
fn check(script: &str, expected: Expect) {
    expected.assert_eq(&show::outcomes(&profile(script)));
}

#[test]
fn an_id_lists_parameters_as_source_does() {
    check(
        "test PriceTest#rounds | takes int, [Ljava.lang.String; | id [engine:j]/[method:rounds]",
        expect!["PriceTest#rounds(int,java.lang.String[]) pass"],
    );
}

#[test]
fn a_test_is_preferred_to_its_overload_where_no_parameters_are_given() {
    check(
        "test CartTest#adds
         test PriceTest#rounds",
        expect![[r#"
            CartTest#adds pass
            PriceTest#rounds(int) pass"#]],
    );
}

#[test]
fn junit_4_cases_are_numbered_in_the_order_of_their_labels() {
    check(
        "test CartTest#adds[zero]
         test CartTest#adds[one] | skipped
         test CartTest#removes[only]",
        expect![[r#"
            CartTest#adds[1] pass
            CartTest#adds[2] skip
            CartTest#removes[1] pass"#]],
    );
}

#[test]
fn a_junit_4_method_is_found_wherever_its_case_is_named() {
    check(
        "test CartTest#adds(1, 2) [0]
         test CartTest#[0] 1, 2 (removes)
         test CartTest#some other name",
        expect![[r#"
            CartTest#adds[1] pass
            CartTest#removes[1] pass
            CartTest#some other name pass"#]],
    );
}

#[test]
fn a_label_that_comes_again_is_a_new_case_only_in_the_same_round() {
    check(
        "test CartTest#adds[x]
         test CartTest#adds[x]",
        expect![[r#"
            CartTest#adds[1] pass
            CartTest#adds[2] pass"#]],
    );
    check(
        "test CartTest#adds[x]
         test CartTest#adds[x] | round 1",
        expect!["CartTest#adds[1] pass"],
    );
}

#[test]
fn the_platforms_cases_keep_their_numbers_and_their_nesting() {
    check(
        "test CartTest#adds | id [engine:j]/[test-template:adds]/[test-template-invocation:#7]
         test CartTest#removes | id [engine:j]/[test-factory:removes]/[dynamic-container:#2]/[dynamic-test:#1]",
        expect![[r#"
            CartTest#adds[7] pass
            CartTest#removes[2][1] pass"#]],
    );
}

#[test]
fn a_suite_around_a_test_is_no_part_of_its_id() {
    check("test CartTest#adds | id [engine:suite]/[suite:#3]/[engine:j]/[method:adds]", expect!["CartTest#adds pass"]);
}

#[test]
fn spocks_iterations_count_from_1_and_take_the_place_of_their_feature() {
    check(
        "test CartTest#adds | id [engine:spock]/[feature:adds]
         test CartTest#adds | id [engine:spock]/[feature:adds]/[iteration:0]",
        expect!["CartTest#adds[1] pass"],
    );
}

#[test]
fn a_test_without_a_method_goes_by_its_engine() {
    check(
        "test | id [engine:cucumber]/[feature:pay]/[scenario:3]",
        expect!["cucumber#[feature:pay]/[scenario:3] pass"],
    );
}

#[test]
fn testng_numbers_a_test_only_if_it_has_rows_or_several_instances() {
    check(
        "test CartTest#adds | instance 77
         test CartTest#removes | row 0",
        expect![[r#"
            CartTest#adds pass
            CartTest#removes[1] pass"#]],
    );
    check(
        "test CartTest#adds | instance 77
         test CartTest#adds | instance 78",
        expect![[r#"
            CartTest#adds[1] pass
            CartTest#adds[2] pass"#]],
    );
}

#[test]
fn testngs_instances_are_matched_between_jvms_by_their_order() {
    check(
        "test CartTest#adds | instance 77
         jvm
         test CartTest#adds | instance 12",
        expect!["CartTest#adds pass"],
    );
}

#[test]
fn only_an_id_that_two_modules_hold_gets_its_module() {
    check(
        "jvm | module a
         test CartTest#adds
         test CartTest#removes
         jvm | module b
         test CartTest#adds",
        expect![[r#"
            CartTest#removes pass
            a:CartTest#adds pass
            b:CartTest#adds pass"#]],
    );
}
