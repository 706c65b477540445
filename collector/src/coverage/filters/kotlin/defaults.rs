//! Hides the choice between an argument and its default. The default's own code still counts.

use suitescope_classfile::op::*;
use suitescope_classfile::{access, descriptor};

use super::super::Filtered;
use super::super::pattern::{Body, Cursor, require};

/// How the descriptor of a constructor that fills in defaults ends.
pub const CONSTRUCTOR_ENDING: &[u8] = b"Lkotlin/jvm/internal/DefaultConstructorMarker;)V";

pub fn hide_mask_tests(body: Body, filtered: &mut Filtered) {
    let Some(first_mask) = first_mask(body) else { return };
    let mut code = body.at(0);
    if code.maybe(refuse_super_call).is_some() {
        filtered.hide(0..code.at);
    }
    // Each default stands between its test and the next one.
    while let Some(onward) = mask_test(&mut code, first_mask) {
        filtered.hide(code.at - 1..code.at);
        code.at = onward;
    }
}

/// The local of the first bit mask. The masks, one for 32 parameters, come before a last parameter that is a marker.
fn first_mask(Body { method, .. }: Body) -> Option<u32> {
    let is_constructor = method.name == b"<init>" && method.descriptor.ends_with(CONSTRUCTOR_ENDING);
    require(method.is(access::SYNTHETIC) && (is_constructor || method.name.ends_with(b"$default")))?;
    let widths: Vec<u32> = descriptor::parameters(method.descriptor).map(descriptor::slots).collect();
    let own_and_masks = widths.len().checked_sub(1)?;
    let own = own_and_masks - own_and_masks.div_ceil(33);
    Some(u32::from(is_constructor) + widths[..own].iter().sum::<u32>())
}

fn refuse_super_call(code: &mut Cursor) -> Option<()> {
    code.ops(&[ALOAD, IFNULL, NEW, DUP])?;
    code.text_starting("Super calls with default arguments not supported")?;
    code.ops(&[INVOKESPECIAL, ATHROW])
}

/// Returns where the code goes on if the argument was given.
fn mask_test(code: &mut Cursor, first_mask: u32) -> Option<u32> {
    require(u32::from(code.op(ILOAD)?.local()?) >= first_mask)?;
    code.any()?;
    code.op(IAND)?;
    code.jump(IFEQ).filter(|&onward| onward >= code.at)
}
