//! The bytecode of each call to the shim.

use suitescope_classfile::edit::{Asm, ClassEditor, Splice};
use suitescope_classfile::op::{ACONST_NULL, ALOAD, DUP, ICONST_0, INVOKESTATIC, LDC_W};
use suitescope_classfile::{Code, MemberRef, Result};

const PROBES: &[u8] = b"java/lang/SuitescopeProbes";
const ON_EVENT: MemberRef = MemberRef {
    owner: b"java/lang/SuitescopeHooks",
    name: b"on",
    descriptor: b"(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;II)V",
};
const INITIALIZER_BEGINS: i16 = 1;
const INITIALIZER_ENDS: i16 = 2;

/// `...` to `..., cell`.
pub fn enter(editor: &mut ClassEditor, method: u32, has_receiver: bool) -> Result<Asm> {
    let id = Asm::default().int(editor, method as i32)?;
    let (arguments, descriptor): (_, &[u8]) =
        if has_receiver { (id.local(ALOAD, 0), b"(ILjava/lang/Object;)[J") } else { (id, b"(I)[J") };
    Ok(arguments.with_constant(INVOKESTATIC, editor.method(MemberRef { owner: PROBES, name: b"enter", descriptor })?))
}

pub fn asserting(editor: &mut ClassEditor, method_name: &str) -> Result<Asm> {
    let java_hash = method_name.encode_utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let target = editor.method(MemberRef { owner: PROBES, name: b"asserting", descriptor: b"(I)V" })?;
    Ok(Asm::default().int(editor, java_hash)?.with_constant(INVOKESTATIC, target))
}

/// Follows `arguments`, which pushes three references and an int.
pub fn event(editor: &mut ClassEditor, arguments: Asm, event: i16) -> Result<Asm> {
    Ok(arguments.short(event).with_constant(INVOKESTATIC, editor.method(ON_EVENT)?))
}

fn initializer_event(editor: &mut ClassEditor, first: u8, class: &[u8], number: i16) -> Result<Asm> {
    let name: Vec<u8> = class.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect();
    let arguments = Asm::default().op(first).with_constant(LDC_W, editor.string(&name)?).op(ACONST_NULL).op(ICONST_0);
    event(editor, arguments, number)
}

pub fn initializer_begins(editor: &mut ClassEditor, class: &[u8]) -> Result<Asm> {
    initializer_event(editor, ACONST_NULL, class, INITIALIZER_BEGINS)
}

pub fn initializer_ends(editor: &mut ClassEditor, class: &[u8], code: &Code, splice: &mut Splice) -> Result<()> {
    splice.add_before_returns(code, &initializer_event(editor, ACONST_NULL, class, INITIALIZER_ENDS)?);
    splice.on_throw = Some(initializer_event(editor, DUP, class, INITIALIZER_ENDS)?);
    Ok(())
}
