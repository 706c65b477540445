//! Gives a `when` the branches that its source has.

use suitescope_classfile::op::*;

use super::super::Filtered;
use super::super::pattern::{Body, require};
use super::super::switches::{HASH_CODE, Way, cases_of, cases_without_default, compare_subject};

pub fn hide_dispatch(body: Body, filtered: &mut Filtered) {
    for start in body.positions_of(&[NEW]) {
        implicit_else(body, start, filtered);
    }
    for start in body.positions_of(&[DUP]) {
        nullable_enum(body, start, filtered);
    }
    for start in body.positions_of(&[ALOAD]) {
        strings(body, start, filtered);
    }
}

/// An exhaustive `when` gets an `else` that throws, after its last test or as its switch's default.
fn implicit_else(body: Body, start: u32, filtered: &mut Filtered) -> Option<()> {
    let mut code = body.at(start);
    code.new_object("kotlin/NoWhenBranchMatchedException")?;
    code.call(INVOKESPECIAL, "kotlin/NoWhenBranchMatchedException.<init>()V")?;
    code.op(ATHROW)?;
    let decisions = body.positions_of(&[IFEQ, TABLESWITCH, LOOKUPSWITCH]).take_while(|&at| at < start);
    let source = decisions.filter(|&at| body.code.instructions[at as usize].targets()[0] == start).last()?;
    if body.is(source, IFEQ) {
        filtered.hide(source..source + 1);
    } else {
        filtered.replaced.insert(source, cases_without_default(source, body.get(source)?));
    }
    filtered.hide(start..code.at);
    Some(())
}

/// Null becomes the case -1 of the switch that follows.
fn nullable_enum(body: Body, start: u32, filtered: &mut Filtered) -> Option<()> {
    let mut code = body.at(start + 1);
    let on_value = code.jump(IFNONNULL)?;
    code.ops(&[POP, ICONST_M1])?;
    let switch = code.jump(GOTO)?;
    require(code.at == on_value && code.member(GETSTATIC)?.name.starts_with(b"$EnumSwitchMapping$"))?;
    code.ops(&[SWAP, INVOKEVIRTUAL, IALOAD])?;
    require(code.at == switch && code.switch().is_some())?;
    filtered.hide(start..switch);
    Some(())
}

/// Older releases jump past the jump to a case where a comparison fails.
fn strings(body: Body, start: u32, filtered: &mut Filtered) -> Option<()> {
    let mut code = body.at(start);
    code.local(ALOAD, "subject")?;
    code.call(INVOKEVIRTUAL, HASH_CODE)?;
    let (switch, table) = (code.at, code.switch()?);
    let mut ways = vec![Way::to(table.default, switch, 0)];
    let mut hashes_left = table.cases.len();
    while hashes_left > 0 {
        compare_subject(&mut code)?;
        let (test, on_miss) = (code.at, code.jump(IFEQ)?);
        if let Some(case) = code.maybe(|code| code.jump(GOTO)) {
            ways.push(Way::to(case, test + 1, 1));
        } else {
            require(hashes_left == 1 && on_miss == table.default)?;
            ways.push(Way::to(code.at, test, 0));
        }
        if on_miss == table.default {
            ways.push(Way::to(table.default, test, 1));
            hashes_left -= 1;
        }
    }
    filtered.hide(switch + 1..code.at);
    filtered.replaced.insert(switch, cases_of(ways));
    Some(())
}
