//! Counts a `finally` block once. The compiler copies it to every way out of the `try`, and into a catch-all handler.

use suitescope_classfile::op::*;
use suitescope_classfile::{Handler, Operand};

use super::Filtered;
use super::pattern::Body;

pub fn merge_copies(body: Body, filtered: &mut Filtered) {
    for catch_all in body.handlers(None) {
        let first = catch_all.target + 1;
        let Some(length) = block_length(body, catch_all.target) else { continue };
        for copy in ways_out(body, catch_all) {
            if (0..length).all(|offset| body.get(first + offset).is_some_and(|own| body.is(copy + offset, own.op))) {
                for offset in 0..length {
                    filtered.merge(first + offset, copy + offset);
                }
                // The handler stores the exception before the block, and loads and throws it afterwards.
                filtered.hide(first - 1..first);
                filtered.hide(first + length..first + length + 2);
                // The jump after a copy has the block's last line, and would leave it half covered.
                if body.is(copy + length, GOTO) {
                    filtered.hide(copy + length..copy + length + 1);
                }
            }
        }
    }
}

/// How many instructions lie between storing the exception and throwing it again.
fn block_length(body: Body, handler: u32) -> Option<u32> {
    let thrown = body.at(handler).op(ASTORE)?.local();
    let block = &body.code.instructions[handler as usize + 1..];
    let length = block.iter().position(|instruction| instruction.op == ALOAD && instruction.local() == thrown)? as u32;
    (length > 0 && body.is(handler + length + 2, ATHROW)).then_some(length)
}

/// Where control goes on leaving the code that this handler guards.
fn ways_out(body: Body, catch_all: &Handler) -> Vec<u32> {
    let handlers = &body.code.handlers;
    let guarded = || handlers.iter().filter(|handler| handler.target == catch_all.target);
    let mut exits = Vec::new();
    for handler in handlers {
        if handler.target == catch_all.target {
            let range = body.code.instructions.get(handler.start as usize..handler.end as usize).unwrap_or_default();
            for instruction in range {
                if let Operand::Jump(target) = instruction.operand {
                    exits.push(target);
                }
            }
            if range.last().is_some_and(|last| last.op != GOTO && last.op != ATHROW && !last.is_return()) {
                exits.push(handler.end);
            }
        }
        // An empty `catch` has no guarded code: the copy follows its first instruction.
        if !std::ptr::eq(handler, catch_all) && (handler.start, handler.end) == (catch_all.start, catch_all.end) {
            exits.push(handler.target + 1);
        }
    }
    exits.retain(|exit| !guarded().any(|handler| (handler.start..handler.end).contains(exit)));
    exits
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use suitescope_specimens::java;

    use crate::coverage::filters::tests::check;

    #[test]
    fn a_finally_block_counts_once() {
        let specimen = java(
            r#"
            class A {
                void m(boolean a) {
                    try { toString(); }
                    catch (Error e) { }
                    finally {
                        if (a) hashCode();
                    }
                }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            if (a) hashCode(); // 5 of 18 count, decisions [2]
            } // 0 of 2 count, decisions []"#]],
        );
    }

    #[test]
    fn the_same_code_written_twice_counts_twice() {
        let specimen = java(
            r#"
            class A {
                void m(boolean a) {
                    try { toString(); }
                    catch (Throwable t) { if (a) hashCode(); throw t; }
                    if (a) hashCode();
                }
            }
        "#,
        );
        check(
            specimen,
            expect![[r#"
            catch (Throwable t) { if (a) hashCode(); throw t; } // 9 of 9 count, decisions [2]
            if (a) hashCode(); // 5 of 5 count, decisions [2]"#]],
        );
    }
}
