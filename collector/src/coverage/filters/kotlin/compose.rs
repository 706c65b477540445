//! Hides what the Compose plugin adds to a `@Composable` function: skipping, restarting and tracing.

use suitescope_classfile::op::*;

use super::super::Filtered;
use super::super::pattern::{Body, require};

pub fn hide_bookkeeping(body: Body, filtered: &mut Filtered) {
    if body.is_annotated("Landroidx/compose/runtime/Composable;") {
        for call in 0..body.length() {
            test_of_composer(body, call, filtered);
        }
    }
}

fn test_of_composer(body: Body, call: u32, filtered: &mut Filtered) -> Option<()> {
    let called = body.called_at(call)?;
    require(called.owner.starts_with(b"androidx/compose/runtime/Composer"))?;
    let mut code = body.at(call + 1);
    match called.name {
        b"shouldExecute" => {
            code.op(IFEQ)?;
            filtered.hide(0..code.at);
        }
        b"getSkipping" => {
            filtered.hide(code.jump(IFNE)?..body.length());
            filtered.hide(0..code.at);
        }
        b"endRestartGroup" => {
            code.op(DUP)?;
            let on_null = code.jump(IFNULL).filter(|&target| body.is(target, POP))?;
            filtered.hide(call + 2..on_null + 1);
        }
        b"isTraceInProgress" => filtered.hide(call + 1..code.jump(IFEQ)?),
        _ => {}
    }
    Some(())
}
