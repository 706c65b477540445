//! Lines, branches and methods, and what is unmeasured. Each coverage filter has its tests beside it.

use expect_test::{Expect, expect};
use suitescope_specimens::java;

use super::kit::{Recorded, profile, show};
use crate::Known;

#[track_caller]
fn check(script: &str, expected: Expect) {
    expected.assert_eq(&show::coverage(&profile(script)));
}

#[test]
fn a_class_that_never_loaded_counts_unless_it_is_excluded() {
    check("test CartTest#adds", expect!["lines 0/7, branches 0/2, methods 0/4"]);
    check(
        "jvm | exclude Cart
         test CartTest#adds",
        expect!["lines 0/0, branches 0/0, methods 0/0"],
    );
}

#[test]
fn each_way_of_a_decision_is_a_branch() {
    check(
        "test CartTest#adds | ran Cart.add 4 5",
        expect![[r#"
        Cart#add(int) [4 5]
        lines 2/7, branches 1/2, methods 1/4"#]],
    );
    check(
        "test CartTest#adds | ran Cart.add 4 5 | ran Cart.add 4 6 7",
        expect![[r#"
        Cart#add(int) [4 5 6 7]
        lines 4/7, branches 2/2, methods 1/4"#]],
    );
}

#[test]
fn the_line_of_a_call_that_throws_is_covered_and_the_next_is_not() {
    check(
        "test CartTest#adds | ran Cart.add 4 6 !",
        expect![[r#"
        Cart#add(int) [4 6]
        lines 2/7, branches 1/2, methods 1/4"#]],
    );
}

#[test]
fn shared_work_and_earlier_attempts_count_toward_the_suite() {
    check(
        "reruns
         initializer Cart | ran Cart.<clinit>
         test CartTest#adds | ran Cart.add 4 5 | throws AssertionError
         test CartTest#adds",
        expect![[r#"
            Cart#<clinit>() [2]
            Cart#add(int) [4 5]
            lines 3/7, branches 1/2, methods 2/4"#]],
    );
}

#[test]
fn one_jvm_that_ran_a_method_without_probes_makes_it_unmeasured() {
    check(
        "test CartTest#adds | ran Cart.add 4 5
         jvm
         unprobed Cart.add
         test CartTest#removes | ran Cart.add",
        expect![[r#"
            Cart#add(int) is unmeasured: it has no room for probes
            lines 0/3, branches 0/0, methods 0/3"#]],
    );
}

#[test]
fn a_copy_without_probes_that_never_ran_hides_nothing() {
    check(
        "test CartTest#adds | ran Cart.add 4 5
         jvm
         unprobed Cart.add
         test CartTest#removes",
        expect![[r#"
            Cart#add(int) [4 5]
            lines 2/7, branches 1/2, methods 1/4"#]],
    );
}

#[test]
fn a_class_that_was_loaded_before_the_agent_is_unmeasured() {
    check(
        "early Cart
         test CartTest#adds",
        expect![[r#"
            Cart#<clinit>() is unmeasured: its class was loaded before the agent could see it
            Cart#<init>() is unmeasured: its class was loaded before the agent could see it
            Cart#add(int) is unmeasured: its class was loaded before the agent could see it
            Cart#log() is unmeasured: its class was loaded before the agent could see it
            lines 0/0, branches 0/0, methods 0/0"#]],
    );
}

#[test]
fn any_copy_of_a_finally_block_covers_it() {
    let specimen = java(
        r#"
        class Door {
            void pass(boolean lock) {
                try {
                    toString();      // 4
                } finally {
                    if (lock)        // 6
                        hashCode();  // 7
                }                    // 8
            }                        // 9
        }
    "#,
    );
    let script = "test DoorTest#passes | ran Door.pass 4 6 7 9 | ran Door.pass 4 6 8";
    expect![[r#"
        Door#pass(boolean) [4 6 7 9]
        lines 4/5, branches 2/2, methods 1/2"#]]
    .assert_eq(&show::coverage(&Recorded::of(&specimen, script).collect(Known::Nothing)));
}

#[test]
fn a_lambda_is_a_method_and_a_bridge_is_not() {
    let specimen = java(
        r#"
        class Name implements java.util.function.Supplier<Runnable> {
            public Runnable get() { return () -> {}; }
        }
    "#,
    );
    let profile = Recorded::of(&specimen, "startup").collect(Known::Nothing);
    expect!["Name#<init>() Name#get() Name#lambda$get$0()"]
        .assert_eq(&show::joined(profile.methods.iter().map(|method| &method.id), " "));
}
