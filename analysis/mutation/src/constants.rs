//! Finds the constant that a `return` gives in any case, so that no mutant replaces it with itself.

use suitescope_classfile::Constant as Pooled;
use suitescope_classfile::op::*;

use crate::body::Body;

/// The factories that give what `return-empty` would.
const EMPTIES: [(&str, &str); 8] = [
    ("java/util/Collections", "emptyList"),
    ("java/util/Collections", "emptyMap"),
    ("java/util/Collections", "emptySet"),
    ("java/util/List", "of"),
    ("java/util/Map", "of"),
    ("java/util/Optional", "empty"),
    ("java/util/Set", "of"),
    ("java/util/stream/Stream", "empty"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Constant {
    Null,
    /// Or false, or empty; boxed or not.
    Zero,
    /// Or true.
    One,
}

/// `None` if it is none of those, or depends on the way there.
pub(crate) fn returned(body: Body, position: u32) -> Option<Constant> {
    on_top_before(body, position)
}

fn on_top_before(body: Body, position: u32) -> Option<Constant> {
    let last = position.checked_sub(1).filter(|_| !body.is_target(position))?;
    let instruction = body.get(last)?;
    match instruction.op {
        ACONST_NULL => Some(Constant::Null),
        ICONST_0 | LCONST_0 | FCONST_0 | DCONST_0 => Some(Constant::Zero),
        ICONST_1 => Some(Constant::One),
        CHECKCAST => on_top_before(body, last),
        MONITOREXIT if last > 0 && body.has(last - 1, &[ALOAD]) => on_top_before(body, last - 1),
        ILOAD..=ALOAD => on_top_before(body, store_before_finally(body, last)?),
        LDC => match body.class.pool.get(instruction.constant()?) {
            Pooled::String(text) => body.class.pool.utf8(text).ok()?.is_empty().then_some(Constant::Zero),
            _ => None,
        },
        GETSTATIC => match body.member(last).map(|field| (field.owner, field.name))? {
            (b"java/lang/Boolean", b"TRUE") => Some(Constant::One),
            (b"java/lang/Boolean", b"FALSE") => Some(Constant::Zero),
            (b"java/util/Collections", b"EMPTY_LIST" | b"EMPTY_SET" | b"EMPTY_MAP") => Some(Constant::Zero),
            _ => None,
        },
        INVOKESTATIC => {
            let callee = body.member(last)?;
            let is_it =
                |&(owner, name): &(&str, &str)| callee.owner == owner.as_bytes() && callee.name == name.as_bytes();
            let boxes = callee.name == b"valueOf"
                && callee.owner.starts_with(b"java/lang/")
                && callee.owner != b"java/lang/String"
                && callee.descriptor.get(2) == Some(&b')');
            match boxes {
                true => on_top_before(body, last),
                false => (callee.descriptor.starts_with(b"()") && EMPTIES.iter().any(is_it)).then_some(Constant::Zero),
            }
        }
        _ => None,
    }
}

/// A result waits in a local while a `finally` block runs, or a resource is closed. It is stored as the `try` ends.
fn store_before_finally(body: Body, load: u32) -> Option<u32> {
    let is_store = |&at: &u32| matches!(body.code.instructions[at as usize].op, ISTORE..=ASTORE);
    let store = (0..load).rev().filter(is_store).find(|&at| body.local(at) == body.local(load))?;
    let ends_try = body.code.handlers.iter().any(|handler| handler.end == store + 1);
    let is_made_up = body.names_local(load).map_or(body.line(store) == body.line(load), |is_named| !is_named);
    (ends_try && is_made_up).then_some(store)
}
