//! Hides the small extras behind `synchronized`, `assert`, record patterns and Kotlin's inline functions.

use suitescope_classfile::op::*;

use super::Filtered;
use super::pattern::{Body, Cursor};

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

/// Kotlin numbers inlined code past the end of the file. Its source map's first row, `1#1,N:1`, gives the file's length.
pub fn hide_kotlin_inlining(body: Body, filtered: &mut Filtered) {
    let last_line = || {
        let map = str::from_utf8(body.class.attribute("SourceDebugExtension")?.data).ok()?;
        map.split_once("*S Kotlin\n")?.1.split_once("*L\n1#1,")?.1.split_once(':')?.0.parse::<u16>().ok()
    };
    if let Some(last_line) = last_line() {
        for (index, _) in (0..).zip(&body.code.instructions).filter(|(_, instruction)| instruction.line > last_line) {
            filtered.hide(index..index + 1);
        }
    }
}
