//! Which calls to the shim a class gets.

use expect_test::{Expect, expect};
use suitescope_classfile::op::{INVOKESTATIC, LASTORE};
use suitescope_classfile::{ClassFile, Code, text};
use suitescope_recording::Measure;
use suitescope_specimens::java;

use super::hook_table::{Argument, handlers};
use crate::rewrite::{self, Treatment};
use crate::shim;

/// Each method with its calls to the shim and its stores to probes, in the code's order.
#[track_caller]
fn check(rewritten: Option<Vec<u8>>, expected: Expect) {
    let bytes = rewritten.expect("the class was rewritten");
    let class = ClassFile::parse(&bytes).unwrap();
    let mut lines = String::new();
    for method in &class.methods {
        let mut words = vec![format!("{}:", text(method.name))];
        for instruction in class.code(method).unwrap().iter().flat_map(|code| &code.instructions) {
            if instruction.op == LASTORE {
                words.push("probe".into());
            } else if instruction.op == INVOKESTATIC {
                let called = class.pool.member(instruction.constant().unwrap()).unwrap();
                if called.owner.starts_with(shim::PREFIX.as_bytes()) {
                    let has_receiver = called.name.starts_with(b"enter") && called.descriptor.starts_with(b"(IL");
                    words.push(format!("{}{}", text(called.name), if has_receiver { "(this)" } else { "" }));
                }
            }
        }
        lines += &(words.join(" ") + "\n");
    }
    expected.assert_eq(&lines);
}

fn treated(bytes: &[u8], treatment: Treatment) -> Option<Vec<u8>> {
    let class = ClassFile::parse(bytes).unwrap();
    rewrite::class(&class, &class, 0, treatment).0
}

fn hooked(bytes: &[u8]) -> Option<Vec<u8>> {
    rewrite::hook(&ClassFile::parse(bytes).unwrap()).ok()
}

fn cart() -> Vec<u8> {
    java(r#"class Cart { static int limit = 3; int size() { return 0; } static int cap() { return limit; } }"#)
        .class("Cart")
}

#[test]
fn only_instance_methods_count_receivers() {
    check(
        treated(&cart(), Treatment::Program { receivers: true }),
        expect![[r#"
        <init>: enterOnLead enter
        size: enterOnLead(this) enter(this)
        cap: enterOnLead enter
        <clinit>: on enterOnLead enter on on
    "#]],
    );
}

#[test]
fn without_receivers_every_method_takes_the_short_entry() {
    check(
        treated(&cart(), Treatment::Program { receivers: false }),
        expect![[r#"
        <init>: enterOnLead enter
        size: enterOnLead enter
        cap: enterOnLead enter
        <clinit>: on enterOnLead enter on on
    "#]],
    );
}

#[test]
fn methods_past_the_lead_threads_table_have_only_the_entry_for_any_thread() {
    let bytes = cart();
    let class = ClassFile::parse(&bytes).unwrap();
    check(
        rewrite::class(&class, &class, shim::numbers::LEAD_METHODS - 1, Treatment::Program { receivers: true }).0,
        expect![[r#"
        <init>: enterOnLead enter
        size: enter(this)
        cap: enter
        <clinit>: on enter on on
    "#]],
    );
}

#[test]
fn an_excluded_class_has_only_its_initialiser_marked() {
    check(
        treated(&cart(), Treatment::Excluded),
        expect![[r#"
        <init>:
        size:
        cap:
        <clinit>: on on on
    "#]],
    );
}

#[test]
fn an_excluded_class_without_an_initialiser_is_left_alone() {
    assert_eq!(treated(&java(r#"class Plain { void run() {} }"#).class("Plain"), Treatment::Excluded), None);
}

#[test]
fn each_way_through_a_branch_gets_a_probe() {
    let class = java(r#"interface Sign { static int of(int n) { if (n < 0) return -1; return 1; } }"#).class("Sign");
    check(
        treated(&class, Treatment::Program { receivers: false }),
        expect![[r#"
        of: enterOnLead enter probe probe
    "#]],
    );
}

#[test]
fn a_test_gets_marks_of_assertions_and_no_probes_and_its_constructor_neither() {
    let class = java(r#"class CartTest { void adds(int n) { if (n > 0) toString(); } }"#).class("CartTest");
    let mut every_call =
        |code: &Code| (0..).zip(&code.instructions).filter(|(_, it)| it.is_call()).map(|(at, _)| at).collect();
    check(
        treated(&class, Treatment::Tests(&mut every_call)),
        expect![[r#"
        <init>: enterOnLead enter
        adds: enterOnLead enter asserting
    "#]],
    );
}

#[test]
fn a_copy_whose_code_was_replaced_has_its_entries_counted() {
    let original = java(r#"interface Sign { static int of(int n) { if (n < 0) return -1; return 1; } }"#).class("Sign");
    let received = java(r#"interface Sign { static int of(int n) { return 7; } }"#).class("Sign");
    let (original, received) = (ClassFile::parse(&original).unwrap(), ClassFile::parse(&received).unwrap());
    let (bytes, measures) = rewrite::class(&original, &received, 0, Treatment::Program { receivers: false });
    assert_eq!(measures, [Measure::EntriesOnly("a class loader or another agent changed its code".into())]);
    check(
        bytes,
        expect![[r#"
        of: enter
    "#]],
    );
}

#[test]
fn a_hook_around_a_method_sees_its_entry_each_return_and_a_throw() {
    let compiled = java(
        r#"
        package org.junit.runners;
        class ParentRunner {
            void run(Object notifier) { if (notifier == null) return; runChild(); }
            void runChild() {}
        }
    "#,
    );
    check(
        hooked(&compiled.class("org.junit.runners.ParentRunner")),
        expect![[r#"
        <init>:
        run: on on on on
        runChild:
    "#]],
    );
}

#[test]
fn a_bridge_and_an_overload_get_no_hook() {
    let compiled = java(
        r#"
        package org.junit.runners;
        class BlockJUnit4ClassRunner implements Creator {
            public String createTest() { return ""; }
            String createTest(int other) { return ""; }
        }
        interface Creator { Object createTest(); }
    "#,
    );
    check(
        hooked(&compiled.class("org.junit.runners.BlockJUnit4ClassRunner")),
        expect![[r#"
        <init>:
        createTest: on on on
        createTest:
        createTest:
    "#]],
    );
}

#[test]
fn a_class_is_hooked_by_its_whole_name() {
    assert!(rewrite::is_hooked(b"junit/framework/TestResult"));
    assert!(!rewrite::is_hooked(b"junit/framework/TestResult$1"));
}

#[test]
fn a_handler_takes_the_same_kinds_of_arguments_from_every_hook_and_the_result_first() {
    let ints = |arguments: &[Argument]| arguments.iter().map(|it| matches!(it, Argument::Int(_))).collect::<Vec<_>>();
    for handler in handlers() {
        let first_mention = handlers().nth(handler.event()).unwrap();
        assert_eq!(ints(handler.arguments), ints(first_mention.arguments), "{}", handler.name);
        assert!(!handler.arguments.iter().skip(1).any(|&it| it == Argument::Result), "{}", handler.name);
    }
}

#[test]
fn a_rewritten_class_is_known_again() {
    assert!(!shim::is_called_by(&cart()));
    assert!(shim::is_called_by(&treated(&cart(), Treatment::Excluded).unwrap()));
}
