//! Hides the code that closes the resources of a `try`, both in its handler and where the block ends normally.

use std::ops::Range;

use suitescope_classfile::op::*;

use super::Filtered;
use super::pattern::{Body, Cursor};

const ADD_SUPPRESSED: &str = "java/lang/Throwable.addSuppressed(Ljava/lang/Throwable;)V";

/// The normal path's closing code, and where the handler's ends.
type Closing = Option<(Range<u32>, u32)>;

pub fn hide_closing(body: Body, filtered: &mut Filtered) {
    let mut hide = |handler: u32, closing: Closing| {
        if let Some((normal, handler_end)) = closing {
            filtered.hide(normal);
            filtered.hide(handler..handler_end);
        }
    };
    for start in body.handlers(Some("java/lang/Throwable")).map(|handler| handler.target) {
        for checks_null in [true, false] {
            hide(start, since_javac_11(body.at(start), checks_null));
        }
        let variants = [(false, true), (true, false), (false, false), (true, true)];
        hide(start, variants.into_iter().find_map(|(null, helper)| before_javac_11(body.at(start), null, helper)));
    }
    for start in body.handlers(None).map(|handler| handler.target) {
        hide(start, eclipse(body.at(start), true).or_else(|| eclipse(body.at(start), false)));
    }
}

fn close(code: &mut Cursor, resource: u32) -> Option<()> {
    code.nth_local(ALOAD, ("resource", resource))?;
    let method = code.maybe(|code| code.member(INVOKEVIRTUAL)).or_else(|| code.member(INVOKEINTERFACE))?;
    (method.name == b"close" && method.descriptor == b"()V").then_some(())
}

fn skip_if_null(code: &mut Cursor, resource: u32) -> Option<u32> {
    code.nth_local(ALOAD, ("resource", resource))?;
    code.jump(IFNULL)
}

fn suppress(code: &mut Cursor) -> Option<()> {
    let caught = code.op(ASTORE)?.local();
    code.local(ALOAD, "primary")?;
    (code.op(ALOAD)?.local() == caught).then_some(())?;
    code.call(INVOKEVIRTUAL, ADD_SUPPRESSED)
}

/// With the jump over the handler, if one follows.
fn normal_path(handler: &Cursor, from: u32, pattern: impl Fn(&mut Cursor) -> Option<()>) -> Closing {
    let (start, mut after) = handler.search_back(from, pattern)?;
    after.maybe(|code| code.op(GOTO));
    Some((start..after.at, handler.at))
}

fn since_javac_11(mut code: Cursor, checks_null: bool) -> Closing {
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

fn before_javac_11(mut code: Cursor, checks_null: bool, uses_helper: bool) -> Closing {
    let closing = |code: &mut Cursor| {
        if checks_null {
            skip_if_null(code, 0)?;
        }
        code.local(ALOAD, "primary")?;
        if uses_helper {
            code.local(ALOAD, "resource")?;
            return (code.member(INVOKESTATIC)?.name == b"$closeResource").then_some(());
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
fn eclipse(mut code: Cursor, can_end_normally: bool) -> Closing {
    let close_unless_null = |code: &mut Cursor, resource| {
        let skip_to = skip_if_null(code, resource)?;
        close(code, resource).map(|()| skip_to)
    };
    let rethrow = |code: &mut Cursor| code.local(ALOAD, "primary").and_then(|()| code.ops(&[ATHROW]));
    let start = code.at;
    code.local(ASTORE, "primary")?;
    let mut resources = 0;
    let next_resource = |code: &mut Cursor, resource| {
        (close_unless_null(code, resource)? == code.at).then_some(())?;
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
    (resources > 0).then_some(())?;
    rethrow(&mut code)?;
    let (first, mut after) = code.search_back(start, |code| close_unless_null(code, 0).map(drop))?;
    if can_end_normally {
        after.op(GOTO)?;
    } else {
        (1..resources).try_for_each(|resource| close_unless_null(&mut after, resource).map(drop))?;
    }
    Some((first..after.at, code.at))
}
