//! Hides the tests for null behind `lateinit`, `!!` and `as`, and gives a chain of `?.` the branches that it can take.

use std::collections::BTreeMap;

use suitescope_classfile::op::*;
use suitescope_classfile::probe::Edge;

use super::super::Filtered;
use super::super::pattern::{Body, Cursor, require};

const THROW_UNINITIALIZED: &str =
    "kotlin/jvm/internal/Intrinsics.throwUninitializedPropertyAccessException(Ljava/lang/String;)V";

pub fn hide_checks(body: Body, filtered: &mut Filtered) {
    for test in body.positions_of(&[IFNONNULL]) {
        let mut code = body.at(test);
        let Some(onward) = code.jump(IFNONNULL) else { continue };
        let complains = code.maybe(lateinit).or_else(|| code.maybe(failed_cast)).or_else(|| code.maybe(not_null));
        // Releases differ in how they satisfy the verifier after the call that throws.
        if complains.is_some() && (code.at..=code.at + 2).contains(&onward) {
            filtered.hide(test..onward);
        }
    }
    for test in body.positions_of(&[IFNULL]) {
        let Some(on_null) = body.at(test).jump(IFNULL) else { continue };
        let mut code = body.at(on_null);
        if lateinit(&mut code).is_some() && (body.is(code.at + 1, ARETURN) || body.is(code.at + 1, ATHROW)) {
            filtered.hide(test..test + 1);
            filtered.hide(on_null..code.at + 2);
        }
    }
}

fn lateinit(code: &mut Cursor) -> Option<()> {
    code.maybe(|code| code.op(POP));
    code.op(LDC)?;
    code.call(INVOKESTATIC, THROW_UNINITIALIZED)
}

fn failed_cast(code: &mut Cursor) -> Option<()> {
    code.maybe(|code| code.op(POP));
    code.ops(&[NEW, DUP])?;
    code.text_starting("null cannot be cast to non-null type")?;
    code.ops(&[INVOKESPECIAL, ATHROW])
}

fn not_null(code: &mut Cursor) -> Option<()> {
    code.call(INVOKESTATIC, "kotlin/jvm/internal/Intrinsics.throwNpe()V")
}

/// In `a?.b?.c ?: d` all tests jump to one place, and `b` may never be null. So one null counts for them all.
pub fn join_safe_calls(body: Body, filtered: &mut Filtered) {
    let mut chains = BTreeMap::<u32, Vec<u32>>::new();
    for test in body.positions_of(&[IFNULL]) {
        let Some(on_null) = body.at(test).jump(IFNULL) else { continue };
        if link(body, test, on_null, !chains.contains_key(&on_null)).is_some() {
            chains.entry(on_null).or_default().push(test);
        }
    }
    for (on_null, tests) in chains {
        let was_null = || vec![Edge { source: on_null, branch: 0 }];
        let elvis = on_null.checked_sub(1).filter(|&before| body.is(before, IFNONNULL));
        if let Some(elvis) = elvis {
            filtered.replaced.insert(elvis, vec![was_null(), vec![Edge { source: elvis, branch: 1 }]]);
        }
        if elvis.is_some() || tests.len() > 1 {
            for test in tests {
                filtered.replaced.insert(test, vec![vec![Edge { source: test, branch: 0 }], was_null()]);
            }
        }
    }
}

/// Matches a test that belongs to a chain. Its value is either on the stack or in a local.
fn link(body: Body, test: u32, on_null: u32, is_first: bool) -> Option<()> {
    let (before, target) = (test.checked_sub(1)?, body.get(on_null)?);
    if target.op == POP {
        return require(body.is(before, DUP) && !body.get(test)?.starts_line);
    }
    require(body.is(before, ALOAD) && target.targets().is_empty())?;
    if !is_first {
        return stored_and_loaded(&mut body.at(before.checked_sub(1)?));
    }
    if target.op == ACONST_NULL {
        return Some(());
    }
    // The chain ends in an elvis operator, whose own test comes just before its right side.
    let mut elvis = body.at(on_null.checked_sub(5)?);
    stored_and_loaded(&mut elvis)?;
    require(elvis.jump(IFNULL)? == on_null)?;
    elvis.local(ALOAD, "value")?;
    elvis.ops(&[GOTO])
}

fn stored_and_loaded(code: &mut Cursor) -> Option<()> {
    code.local(ASTORE, "value")?;
    code.local(ALOAD, "value")
}
