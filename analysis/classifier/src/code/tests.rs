//! The kinds of repair between the methods `before` and `after`, which bytecode and source must agree on.

use suitescope_source::JavaFile;
use suitescope_specimens::{Compiled, java};

use super::*;
use crate::side::{ReadSource, Side};
use crate::testing::profile;
use crate::words::Repair::*;

/// No kinds stand for no edit.
#[track_caller]
fn check(compiled: Compiled, expected: &[Repair]) {
    let profile = profile(&compiled, &[]);
    let read = |_, path: &str| JavaFile::parse(path, std::fs::read_to_string(compiled.sources.join(path)).ok()?).ok();
    let readers: [(ReadSource, bool); 2] = [(&|_, _| None, false), (&read, true)];
    for (read_source, has_source) in readers {
        let side = Side::new(&profile, read_source);
        let methods = side.methods_of(0, "T");
        let [before, after] =
            ["before", "after"].map(|name| *methods.iter().find(|it| it.method.name == name.as_bytes()).unwrap());
        assert_eq!(Body::written(before).is_some(), has_source);
        let found = if is_edited(before, after) { repairs(before, after) } else { Vec::new() };
        assert_eq!(found, expected, "with source: {has_source}");
    }
}

#[test]
fn the_names_of_locals_are_no_edit() {
    let compiled = java(
        r#"
        class T {
            void before(StringBuilder s) { int a = s.length(); s.setLength(a); }
            void after(StringBuilder s) { int b = s.length(); s.setLength(b); }
        }
    "#,
    );
    check(compiled, &[]);
}

#[test]
fn a_move_between_junits_is_no_edit() {
    let compiled = java(
        r#"
        class T {
            @org.junit.Test void before(StringBuilder s) { org.junit.Assert.assertEquals(1, s.length()); }
            @org.junit.jupiter.api.Test void after(StringBuilder s) { org.junit.jupiter.api.Assertions.assertEquals(1, s.length()); }
        }
    "#,
    );
    check(compiled, &[]);
}

#[test]
fn an_annotation_is_an_edit_only_if_it_changes_how_a_test_runs() {
    let compiled = java(
        r#"
        class T {
            void before(StringBuilder s) { s.reverse(); }
            @org.junit.jupiter.api.Tag("slow") void after(StringBuilder s) { s.reverse(); }
        }
    "#,
    );
    check(compiled, &[]);
    let compiled = java(
        r#"
        class T {
            @org.junit.Test void before(StringBuilder s) { s.reverse(); }
            @org.junit.Test(timeout = 5) void after(StringBuilder s) { s.reverse(); }
        }
    "#,
    );
    check(compiled, &[DataOrControlFlow]);
}

#[test]
fn a_statement_or_a_link_of_a_chain_is_a_call() {
    let compiled = java(
        r#"
        class T {
            void before(StringBuilder s) { s.reverse(); }
            void after(StringBuilder s) { s.reverse(); s.trimToSize(); }
        }
    "#,
    );
    check(compiled, &[CallAdded]);
    let compiled = java(
        r#"
        class T {
            void before(StringBuilder s) { s.reverse().trimToSize(); }
            void after(StringBuilder s) { s.trimToSize(); }
        }
    "#,
    );
    check(compiled, &[CallDeleted]);
}

#[test]
fn another_callee_is_one_call_deleted_and_one_added() {
    let compiled = java(
        r#"
        class T {
            void before(StringBuilder s) { s.append(1); }
            void after(StringBuilder s) { s.setLength(1); }
        }
    "#,
    );
    check(compiled, &[CallAdded, CallDeleted]);
}

#[test]
fn arguments_are_added_deleted_or_modified() {
    let compiled = java(
        r#"
        class T {
            void before(StringBuilder s) { s.indexOf("a"); }
            void after(StringBuilder s) { s.indexOf("a", 1); }
        }
    "#,
    );
    check(compiled, &[ParameterAdded]);
    let compiled = java(
        r#"
        class T {
            void before(StringBuilder s) { s.substring(1, 2); }
            void after(StringBuilder s) { s.substring(1); }
        }
    "#,
    );
    check(compiled, &[ParameterDeleted]);
    let compiled = java(
        r#"
        class T {
            void before(StringBuilder s) { s.setLength(1); }
            void after(StringBuilder s) { s.setLength(2); }
        }
    "#,
    );
    check(compiled, &[ParameterModified]);
}

#[test]
fn an_assertion_is_no_mere_call() {
    let compiled = java(
        r#"
        import static org.junit.Assert.*;
        class T {
            void before(StringBuilder s) { s.reverse(); }
            void after(StringBuilder s) { s.reverse(); assertNull(s); }
        }
    "#,
    );
    check(compiled, &[AssertionAdded]);
    let compiled = java(
        r#"
        import static org.junit.Assert.*;
        class T {
            void before(StringBuilder s) { s.reverse(); assert s.length() > 0; }
            void after(StringBuilder s) { s.reverse(); }
        }
    "#,
    );
    check(compiled, &[AssertionDeleted]);
}

#[test]
fn an_expected_value_may_be_an_argument_or_in_a_name() {
    let compiled = java(
        r#"
        import static org.junit.Assert.*;
        class T {
            void before(StringBuilder s) { assertEquals(1, s.length()); }
            void after(StringBuilder s) { assertEquals(2, s.length()); }
        }
    "#,
    );
    check(compiled, &[ExpectedValueModified]);
    let compiled = java(
        r#"
        import static org.junit.Assert.*;
        class T {
            void before(StringBuilder s) { assertTrue(s.isEmpty()); }
            void after(StringBuilder s) { assertFalse(s.isEmpty()); }
        }
    "#,
    );
    check(compiled, &[ExpectedValueModified]);
}

#[test]
fn an_assertion_that_expects_the_same_is_only_rewritten() {
    let compiled = java(
        r#"
        import static org.junit.Assert.*;
        class T {
            void before(StringBuilder s) { assertEquals(1, s.length()); }
            void after(StringBuilder s) { assertEquals(1, s.capacity()); }
        }
    "#,
    );
    check(compiled, &[AssertionModified]);
}

#[test]
fn a_value_through_a_local_or_a_new_order_is_data_or_control_flow() {
    let compiled = java(
        r#"
        class T {
            void before(StringBuilder s) { int a = 1; s.setLength(a); }
            void after(StringBuilder s) { int a = 2; s.setLength(a); }
        }
    "#,
    );
    check(compiled, &[DataOrControlFlow]);
    let compiled = java(
        r#"
        class T {
            void before(StringBuilder s) { s.reverse(); s.trimToSize(); }
            void after(StringBuilder s) { s.trimToSize(); s.reverse(); }
        }
    "#,
    );
    check(compiled, &[DataOrControlFlow]);
}
