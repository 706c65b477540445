//! The kinds of repair between the methods `before` and `after`, which bytecode and source must agree on.

use suitescope_source::JavaFile;
use suitescope_specimens::{Compiled, java};

use super::*;
use crate::side::{ReadSource, Side};
use crate::testing::profile;
use crate::words::Repair::*;

/// Shows `judge` each method named `before…` and its `after…`, without and then with their source.
fn each_pair(compiled: &Compiled, mut judge: impl FnMut(Located, Located, bool)) {
    let profile = profile(compiled, &[]);
    let read = |_, path: &str| JavaFile::parse(path, std::fs::read_to_string(compiled.sources.join(path)).ok()?).ok();
    let readers: [(ReadSource, bool); 2] = [(&|_, _| None, false), (&read, true)];
    for (read_source, has_source) in readers {
        let side = Side::new(&profile, read_source);
        let methods = side.methods_of(0, "T");
        let named =
            |prefix: &'static str| methods.iter().filter(move |it| it.method.name.starts_with(prefix.as_bytes()));
        assert!(named("before").count() > 0 && named("before").count() == named("after").count());
        for (&before, &after) in named("before").zip(named("after")) {
            assert_eq!(Body::written(before).is_some(), has_source);
            judge(before, after, has_source);
        }
    }
}

/// No kinds stand for no edit.
#[track_caller]
fn check(compiled: Compiled, expected: &[Repair]) {
    let mut wrong = Vec::new();
    each_pair(&compiled, |before, after, has_source| {
        let found = if is_edited(before, after) { repairs(before, after).kinds } else { Vec::new() };
        if found != expected {
            wrong.push(format!("{}, with source {has_source}: {found:?}", after.method.name.escape_ascii()));
        }
    });
    assert!(wrong.is_empty(), "expected {expected:?}, but {wrong:#?}");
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

#[test]
fn an_assertion_that_says_the_same_in_other_words_keeps_its_value() {
    let compiled = java(
        r#"
        import static org.junit.Assert.*;
        import java.util.*;
        class T {
            void beforeNegated(String s) { assertTrue(!s.startsWith("a")); }
            void afterNegated(String s) { assertFalse(s.startsWith("a")); }
            void beforeCompared(String s) { assertTrue(s.length() == 2); }
            void afterCompared(String s) { assertEquals(2, s.length()); }
            static void assertNotEquals(long other, long actual) {}
            void beforeUnequal(String s) { assertTrue(-2 != s.length()); }
            void afterUnequal(String s) { assertNotEquals(-2, s.length()); }
            void beforeNull(String s) { assertFalse(s.trim() == null); }
            void afterNull(String s) { assertNotNull(s.trim()); }
            void beforeEmpty(String s) { assertEquals(0, s.length()); }
            void afterEmpty(String s) { assertTrue(s.isEmpty()); }
            void beforeZero(String s) { assertTrue(s.length() == 0); }
            void afterZero(String s) { assertTrue(s.isEmpty()); }
            void beforeEmptyText(String s) { assertEquals("", s); }
            void afterEmptyText(String s) { assertTrue(s.isEmpty()); }
            void beforeTrue(String s) { assertEquals(true, s.isEmpty()); }
            void afterTrue(String s) { assertTrue(s.isEmpty()); }
            void beforeSome(String s) { assertTrue(!s.isEmpty()); }
            void afterSome(String s) { assertTrue(s.length() > 0); }
            void beforeSwapped(String s) { assertEquals(s.trim(), "a"); }
            void afterSwapped(String s) { assertEquals("a", s.trim()); }
            void beforeBoxed(Object o) { assertEquals(new Long(1), o); }
            void afterBoxed(Object o) { assertEquals(Long.valueOf(1), o); }
            void beforeList(Object o) { assertEquals(Arrays.asList("a"), o); }
            void afterList(Object o) { assertEquals(Collections.singletonList("a"), o); }
            void beforeCast(StringBuilder s) { assertNull(s.append((Object) null)); }
            void afterCast(StringBuilder s) { assertNull(s.append((String) null)); }
        }
    "#,
    );
    check(compiled, &[AssertionModified]);
}

#[test]
fn a_value_or_a_negation_within_a_condition_is_expected_too() {
    let compiled = java(
        r#"
        import static org.junit.Assert.*;
        class T {
            void beforeNegated(String s) { assertTrue(s.startsWith("a")); }
            void afterNegated(String s) { assertTrue(!s.startsWith("a")); }
            void beforeTwice(String s) { assertTrue(!s.startsWith("a")); }
            void afterTwice(String s) { assertFalse(!s.startsWith("a")); }
            void beforeCompared(String s) { assertTrue(s.length() == 2); }
            void afterCompared(String s) { assertTrue(s.length() == 3); }
            void beforeUnequal(String s) { assertTrue(s.equals("a")); }
            void afterUnequal(String s) { assertFalse(s.equals("a")); }
            void beforeNull(String s) { assertTrue(s == null); }
            void afterNull(String s) { assertNotNull(s); }
            void beforeEmpty(String s) { assertEquals(1, s.length()); }
            void afterEmpty(String s) { assertTrue(s.isEmpty()); }
            void beforeSwapped(String s) { assertEquals(s.trim(), "a"); }
            void afterSwapped(String s) { assertEquals(s.trim(), "b"); }
            void beforeBoxed(Object o) { assertEquals(new Long(1), o); }
            void afterBoxed(Object o) { assertEquals(Long.valueOf(2), o); }
        }
    "#,
    );
    check(compiled, &[ExpectedValueModified]);
}

#[test]
fn another_spelling_of_a_value_adds_no_label_to_an_edit() {
    let compiled = java(
        r#"
        import static org.junit.Assert.*;
        class T {
            static final int SIX = 6;
            void beforeArray(StringBuilder s) { String[] a = new String[] {"-p"}; }
            void afterArray(StringBuilder s) { String[] a = {"-p"}; s.reverse(); }
            void beforeSpread(StringBuilder s) { String.format("", new Object[] {"a", "b"}); }
            void afterSpread(StringBuilder s) { String.format("", "a", "b"); s.reverse(); }
            void beforeNumbers(StringBuilder s) { s.setLength(16); int a = 6; assertEquals(6, s.length()); }
            void afterNumbers(StringBuilder s) { s.setLength(0x10); int a = 2 * 3; assertEquals(SIX, s.length()); s.reverse(); }
            void beforeEscape(StringBuilder s) { s.append("\101"); }
            void afterEscape(StringBuilder s) { s.append("A"); s.reverse(); }
        }
    "#,
    );
    check(compiled, &[CallAdded]);
}

#[test]
fn expected_values_are_quoted_as_written_or_else_from_bytecode() {
    let compiled = java(
        r#"
        import static org.junit.Assert.*;
        class T {
            void before(String s) {
                String want = "a"; assertEquals(want, s); assertEquals(0x10, s.length());
                assertTrue(s.startsWith("a")); assertTrue(s.indexOf(0) != 1); assertEquals(Thread.State.NEW, s.intern());
            }
            void after(String s) {
                String want = "b"; assertEquals(want, s); assertEquals(17, s.length());
                assertFalse(s.startsWith("a")); assertTrue(s.indexOf(0) == 1); assertEquals(String.class, s.intern());
            }
        }
    "#,
    );
    each_pair(&compiled, |before, after, has_source| {
        let values = repairs(before, after).expected_values;
        let expected = if has_source {
            r#""a" to "b"; 0x10 to 17; true to false; not 1 to 1; Thread.State.NEW to String.class"#
        } else {
            r#""a" to "b"; 16 to 17; true to false; not 1 to 1; State.NEW to String.class"#
        };
        assert_eq!(Vec::from_iter(values.iter().map(|it| format!("{} to {}", it.old, it.new))).join("; "), expected);
        assert_eq!(values[0].line, after.line().filter(|_| has_source).map(|line| line + 1));
    });
}
