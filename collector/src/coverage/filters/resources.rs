//! Hides the code that closes the resources of a `try`, both in its handler and where the block ends normally.

use std::ops::Range;

use suitescope_classfile::op::*;

use super::Filtered;
use super::pattern::{Body, Cursor, require};

const ADD_SUPPRESSED: &str = "java/lang/Throwable.addSuppressed(Ljava/lang/Throwable;)V";

/// The code that closes a resource, which the compiler writes twice.
struct Closing {
    normal_path: Range<u32>,
    handler_end: u32,
}

pub fn hide_closing(body: Body, filtered: &mut Filtered) {
    for start in body.handlers(Some("java/lang/Throwable")).map(|handler| handler.target) {
        for checks_null in [true, false] {
            hide(start, since_javac_11(body.at(start), checks_null), filtered);
        }
        let mut variants = [(false, true), (true, false), (false, false), (true, true)].into_iter();
        let closing =
            variants.find_map(|(checks_null, uses_helper)| before_javac_11(body.at(start), checks_null, uses_helper));
        hide(start, closing, filtered);
    }
    for start in body.handlers(None).map(|handler| handler.target) {
        hide(start, eclipse(body.at(start), true).or_else(|| eclipse(body.at(start), false)), filtered);
    }
}

fn hide(handler: u32, closing: Option<Closing>, filtered: &mut Filtered) {
    if let Some(Closing { normal_path, handler_end }) = closing {
        filtered.hide(normal_path);
        filtered.hide(handler..handler_end);
    }
}

fn close(code: &mut Cursor, resource: u32) -> Option<()> {
    code.nth_local(ALOAD, ("resource", resource))?;
    let method = code.maybe(|code| code.member(INVOKEVIRTUAL)).or_else(|| code.member(INVOKEINTERFACE))?;
    require(method.name == b"close" && method.descriptor == b"()V")
}

fn skip_if_null(code: &mut Cursor, resource: u32) -> Option<u32> {
    code.nth_local(ALOAD, ("resource", resource))?;
    code.jump(IFNULL)
}

fn suppress(code: &mut Cursor) -> Option<()> {
    let caught = code.op(ASTORE)?.local();
    code.local(ALOAD, "primary")?;
    require(code.op(ALOAD)?.local() == caught)?;
    code.call(INVOKEVIRTUAL, ADD_SUPPRESSED)
}

/// With the jump over the handler, if one follows.
fn normal_path(handler: &Cursor, from: u32, pattern: impl Fn(&mut Cursor) -> Option<()>) -> Option<Closing> {
    let (start, mut after) = handler.search_back(from, pattern)?;
    after.maybe(|code| code.op(GOTO));
    Some(Closing { normal_path: start..after.at, handler_end: handler.at })
}

fn since_javac_11(mut code: Cursor, checks_null: bool) -> Option<Closing> {
    let closing = |code: &mut Cursor| {
        if checks_null {
            skip_if_null(code, 0)?;
        }
        close(code, 0)
    };
    let start = code.at;
    code.local(ASTORE, "primary")?;
    closing(&mut code)?;
    code.op(GOTO)?;
    suppress(&mut code)?;
    code.local(ALOAD, "primary")?;
    code.op(ATHROW)?;
    normal_path(&code, start, closing)
}

fn before_javac_11(mut code: Cursor, checks_null: bool, uses_helper: bool) -> Option<Closing> {
    let closing = |code: &mut Cursor| {
        if checks_null {
            skip_if_null(code, 0)?;
        }
        code.local(ALOAD, "primary")?;
        if uses_helper {
            code.local(ALOAD, "resource")?;
            return require(code.member(INVOKESTATIC)?.name == b"$closeResource");
        }
        code.op(IFNULL)?;
        close(code, 0)?;
        code.op(GOTO)?;
        suppress(code)?;
        code.op(GOTO)?;
        close(code, 0)
    };
    let start = code.at;
    for (op, local) in [(ASTORE, "caught"), (ALOAD, "caught"), (ASTORE, "primary"), (ALOAD, "caught")] {
        code.local(op, local)?;
    }
    code.op(ATHROW)?;
    code.local(ASTORE, "any")?;
    closing(&mut code)?;
    code.local(ALOAD, "any")?;
    code.op(ATHROW)?;
    normal_path(&code, start, closing)
}

/// Eclipse's compiler chains the handlers of all resources, and closes the later ones among them if the block can end.
fn eclipse(mut code: Cursor, can_end_normally: bool) -> Option<Closing> {
    let close_unless_null = |code: &mut Cursor, resource| {
        let skip_to = skip_if_null(code, resource)?;
        close(code, resource).map(|()| skip_to)
    };
    let rethrow = |code: &mut Cursor| code.local(ALOAD, "primary").and_then(|()| code.ops(&[ATHROW]));
    let start = code.at;
    code.local(ASTORE, "primary")?;
    let mut resources = 0;
    let next_resource = |code: &mut Cursor, resource| {
        require(close_unless_null(code, resource)? == code.at)?;
        rethrow(code)
    };
    let keep_first_exception = |code: &mut Cursor| {
        code.ops(&[ASTORE, ALOAD, IFNONNULL, ALOAD, ASTORE, GOTO, ALOAD, ALOAD, IF_ACMPEQ])?;
        code.local(ALOAD, "primary")?;
        code.op(ALOAD)?;
        code.call(INVOKEVIRTUAL, ADD_SUPPRESSED)
    };
    while code.maybe(|code| next_resource(code, resources)).is_some() {
        resources += 1;
        if can_end_normally {
            code.maybe(|code| close_unless_null(code, resources).and_then(|_| code.op(GOTO)));
        }
        keep_first_exception(&mut code)?;
    }
    require(resources > 0)?;
    rethrow(&mut code)?;
    let (first, mut after) = code.search_back(start, |code| close_unless_null(code, 0).map(drop))?;
    if can_end_normally {
        after.op(GOTO)?;
    } else {
        (1..resources).try_for_each(|resource| close_unless_null(&mut after, resource).map(drop))?;
    }
    Some(Closing { normal_path: first..after.at, handler_end: code.at })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use suitescope_specimens::java;

    use crate::coverage::filters::tests::check;

    #[test]
    fn closing_a_resource_does_not_count() {
        let specimen = java(
            r#"
            class A {
                void m(java.io.Reader in) throws Exception {
                    try (java.io.Reader reader = in) {
                        reader.read();
                    } // closes
                }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            try (java.io.Reader reader = in) { // 2 of 14 count, decisions []
            } // closes // 0 of 5 count, decisions []"#]],
        );
    }

    #[test]
    fn closing_as_javac_8_wrote_it_does_not_count() {
        let specimen = java(
            r#"
            class A {
                void m(java.io.Reader in) throws Exception {
                    Throwable primary = null;
                    try { in.read(); }
                    catch (Throwable t) { primary = t; throw t; } finally {
                        if (in != null)
                            if (primary != null)
                                try { in.close(); } catch (Throwable s) { primary.addSuppressed(s); }
                            else in.close();
                    }
                }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            catch (Throwable t) { primary = t; throw t; } finally { // 0 of 5 count, decisions []
            if (in != null) // 0 of 5 count, decisions []
            if (primary != null) // 0 of 4 count, decisions []
            try { in.close(); } catch (Throwable s) { primary.addSuppressed(s); } // 0 of 16 count, decisions []
            else in.close(); // 0 of 5 count, decisions []
            } // 0 of 2 count, decisions []"#]],
        );
    }

    #[test]
    fn closing_by_hand_counts() {
        let specimen = java(
            r#"
            class A {
                void m(java.io.Reader in) throws Exception {
                    try { in.read(); }
                    catch (Throwable t) { if (in != null) in.close(); throw t; }
                    if (in != null) in.close();
                }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            catch (Throwable t) { if (in != null) in.close(); throw t; } // 8 of 8 count, decisions [2]
            if (in != null) in.close(); // 4 of 4 count, decisions [2]"#]],
        );
    }
}
