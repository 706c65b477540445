use expect_test::expect;

use super::kit::{check, class, tests};
use crate::{Edit, Redundant};

/// Drops the first of the two tests.
fn drop(source: &str, names: &str) -> Edit {
    let both = tests(class(source), names);
    Edit::Drop(vec![Redundant { test: both[0].clone(), kept: both[1].clone() }])
}

#[test]
fn a_test_takes_its_comments_its_blank_line_and_its_own_imports_along() {
    let source = r#"
        import java.util.List;

        import org.junit.Test;
        import shop.Unused;

        class CartTest {
            @Test void kept() {} // stays

            // ---- a heading

            /** Goes. */
            @Test
            void copy() { List.of(); } // goes too

            @Test void last() {}
        }"#;
    check(
        &[drop(source, "copy kept")],
        expect![[r#"
        import org.junit.Test;
        import shop.Unused;

        class CartTest {
            @Test void kept() {} // stays

            // ---- a heading

            @Test void last() {}
        }
    "#]],
    );
}

#[test]
fn a_first_a_last_and_an_inline_test_leave_no_gap() {
    let source = r#"
        class CartTest {
            void first() {}

            void kept() {} void inline() {}

            void last() {}
        }"#;
    check(
        &["first kept", "inline kept", "last kept"].map(|names| drop(source, names)),
        expect![[r#"
            class CartTest {
                void kept() {}
            }
        "#]],
    );
}

#[test]
fn of_two_tests_that_do_each_others_work_one_stays() {
    let source = r#"
        class CartTest {
            @Test void a() {}
            @Test void b() {}
            @Test void c() {}
        }"#;
    check(
        &[drop(source, "a b"), drop(source, "b a")],
        expect![[r#"
        left: the edit of another row has already changed a
        class CartTest {
            @Test void b() {}
            @Test void c() {}
        }
    "#]],
    );
}

#[test]
fn a_test_that_something_needs_stays() {
    let source = r#"
        class CartTest {
            @Test void called() {}
            @Test void first() {}
            @Test(dependsOnMethods = "first") void kept() { called(); }
            @Override @Test void inherited() {}
        }"#;
    check(
        &["called kept", "first kept", "inherited kept"].map(|names| drop(source, names)),
        expect![[r#"
        left: other code in its file names called
        left: other code in its file names first
        left: inherited overrides another test, which would run in its place
    "#]],
    );
}
