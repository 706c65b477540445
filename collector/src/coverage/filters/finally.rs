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
                (0..length).for_each(|offset| filtered.merge(first + offset, copy + offset));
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
            exits.extend(
                range.iter().filter_map(|i| if let Operand::Jump(target) = i.operand { Some(target) } else { None }),
            );
            exits.extend(
                range
                    .last()
                    .filter(|last| last.op != GOTO && last.op != ATHROW && !last.is_return())
                    .map(|_| handler.end),
            );
        }
        // An empty `catch` has no guarded code: the copy follows its first instruction.
        if !std::ptr::eq(handler, catch_all) && (handler.start, handler.end) == (catch_all.start, catch_all.end) {
            exits.push(handler.target + 1);
        }
    }
    exits.retain(|exit| !guarded().any(|handler| (handler.start..handler.end).contains(exit)));
    exits
}
