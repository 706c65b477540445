//! Hides the small extras behind `synchronized`, `assert` and record patterns.

use suitescope_classfile::op::*;

use super::Filtered;
use super::pattern::{Body, Cursor};

/// The handler that releases the monitor and throws again, as javac or Eclipse writes it.
pub fn hide_monitor_release(body: Body, filtered: &mut Filtered) {
    let javac = |code: &mut Cursor| {
        code.local(ASTORE, "thrown")?;
        code.ops(&[ALOAD, MONITOREXIT])?;
        code.local(ALOAD, "thrown")?;
        code.ops(&[ATHROW])
    };
    for handler in body.handlers(None).filter(|handler| handler.start != handler.target) {
        let mut code = body.at(handler.target);
        if code.maybe(javac).or_else(|| code.ops(&[ALOAD, MONITOREXIT, ATHROW])).is_some() {
            filtered.hide(handler.target..code.at);
        }
    }
}

/// The test of whether assertions are on, and the initialiser that finds that out.
pub fn hide_assertion_checks(body: Body, filtered: &mut Filtered) {
    let flag = |code: &mut Cursor, op| {
        code.member(op).filter(|field| field.owner == body.class.name && field.name == b"$assertionsDisabled").map(drop)
    };
    for start in body.positions_of(&[GETSTATIC]) {
        if body.is(start + 1, IFNE) && flag(&mut body.at(start), GETSTATIC).is_some() {
            filtered.hide(start + 1..start + 2);
        }
    }
    for start in body.positions_of(&[INVOKEVIRTUAL]).filter(|&call| call > 0 && body.is(call + 5, PUTSTATIC)) {
        let mut code = body.at(start);
        let set_up = code.maybe(|code| {
            code.call(INVOKEVIRTUAL, "java/lang/Class.desiredAssertionStatus()Z")?;
            code.ops(&[IFNE, ICONST_1, GOTO, ICONST_0])?;
            flag(code, PUTSTATIC)
        });
        if set_up.is_some() {
            filtered.hide(start - 1..code.at);
        }
    }
}

/// The handler that wraps an accessor's exception in a `MatchException`.
pub fn hide_record_pattern_handlers(body: Body, filtered: &mut Filtered) {
    for handler in body.handlers(Some("java/lang/Throwable")) {
        let mut code = body.at(handler.target);
        let wraps = code.maybe(|code| {
            code.local(ASTORE, "cause")?;
            code.new_object("java/lang/MatchException")?;
            code.local(ALOAD, "cause")?;
            code.call(INVOKEVIRTUAL, "java/lang/Throwable.toString()Ljava/lang/String;")?;
            code.local(ALOAD, "cause")?;
            code.ops(&[INVOKESPECIAL, ATHROW])
        });
        if wraps.is_some() {
            filtered.hide(handler.target..code.at);
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use suitescope_specimens::java;

    use crate::coverage::filters::tests::check;

    #[test]
    fn releasing_a_monitor_after_an_exception_does_not_count() {
        let specimen = java(
            r#"
            class A {
                void m() {
                    synchronized (this) {
                        toString();
                    } // releases
                }
            }
        "#,
        );
        check(specimen, expect!["} // releases // 3 of 8 count, decisions []"]);
    }

    #[test]
    fn a_rethrow_that_releases_nothing_counts() {
        let specimen = java(
            r#"
            class A {
                void m() {
                    try { toString(); } catch (Throwable t) { notify(); throw t; }
                }
            }
        "#,
        );
        check(specimen, expect![""]);
    }

    #[test]
    fn whether_assertions_are_on_is_no_decision() {
        let specimen = java(
            r#"
            class A {
                void m(boolean holds) {
                    assert holds;
                }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            assert holds; // 7 of 8 count, decisions [2]
            class A { // 1 of 8 count, decisions []"#]],
        );
    }

    #[test]
    fn a_flag_of_ones_own_is_a_decision() {
        let specimen = java(
            r#"
            class A {
                static boolean disabled = !A.class.desiredAssertionStatus() && A.class.isEnum();
                void m(boolean holds) { if (!disabled && !holds) throw new AssertionError(); }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            void m(boolean holds) { if (!disabled && !holds) throw new AssertionError(); } // 9 of 9 count, decisions [2, 2]
            static boolean disabled = !A.class.desiredAssertionStatus() && A.class.isEnum(); // 11 of 11 count, decisions [2, 2]"#]],
        );
    }

    #[test]
    fn only_the_handler_that_a_record_pattern_gets_does_not_count() {
        let specimen = java(
            r#"
            class A {
                void m() {
                    try { toString(); }
                    catch (Throwable t) { throw new mock.lang.MatchException(t.toString(), t); }
                    try { toString(); }
                    catch (Throwable t) { throw new RuntimeException(t.toString(), t); }
                }
            }
            //- mock/lang/MatchException.java
            package mock.lang;
            public class MatchException extends Error { public MatchException(String text, Throwable cause) {} }
        "#,
        );
        check(
            specimen,
            expect![
                "catch (Throwable t) { throw new mock.lang.MatchException(t.toString(), t); } // 1 of 9 count, decisions []"
            ],
        );
    }
}
