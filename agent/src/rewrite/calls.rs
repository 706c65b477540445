//! The bytecode of each call to the shim.

use suitescope_classfile::edit::{Asm, ClassEditor, Splice};
use suitescope_classfile::op::{ACONST_NULL, ALOAD, DUP, ICONST_0, IFNONNULL, INVOKESTATIC, LDC_W, POP};
use suitescope_classfile::{Code, MemberRef, Result};

const PROBES: &[u8] = b"java/lang/SuitescopeProbes";
const ON_EVENT: MemberRef = MemberRef {
    owner: b"java/lang/SuitescopeHooks",
    name: b"on",
    descriptor: b"(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;II)V",
};
const INITIALIZER_BEGINS: i16 = 1;
const INITIALIZER_ENDS: i16 = 2;

/// The class of what an entry gives.
pub const CELL: &[u8] = b"[J";

/// `...` to `..., cell`, in the fewest bytes.
pub fn enter(editor: &mut ClassEditor, method: u32, has_receiver: bool) -> Result<Asm> {
    let id = Asm::default().int(editor, method as i32)?;
    if has_receiver {
        Ok(id.local(ALOAD, 0).then(&probes(editor, b"enter", b"(ILjava/lang/Object;)[J")?))
    } else {
        Ok(id.then(&probes(editor, b"enter", b"(I)[J")?))
    }
}

/// Adds to the prologue what `enter` does, but tries the home thread's way first.
///
/// The choice is made here and not in the shim, so that the JIT profiles it for each method, and compiles one way only
/// into a method that one thread runs.
pub fn enter_fast(editor: &mut ClassEditor, method: u32, has_receiver: bool, splice: &mut Splice) -> Result<()> {
    const JUMP_SIZE: usize = 3;
    let id = Asm::default().int(editor, method as i32)?;
    let (home, away, joined, rest): (_, _, &[&[u8]], _) = if has_receiver {
        (
            id.op(DUP).then(&probes(editor, b"cellAtHome", b"(I)[J")?),
            Asm::default().op(DUP).then(&probes(editor, b"cellAway", b"(I)[J")?),
            &[b"I", CELL],
            Asm::default().local(ALOAD, 0).then(&probes(editor, b"count", b"(I[JLjava/lang/Object;)[J")?),
        )
    } else {
        (id.then(&probes(editor, b"enterAtHome", b"(I)[J")?), enter(editor, method, false)?, &[CELL], Asm::default())
    };
    let if_null = Asm::default().op(POP).then(&away);
    let chosen = std::mem::take(&mut splice.prologue)
        .then(&home) //                                                   ..., cell or null
        .op(DUP)
        .with_constant(IFNONNULL, (JUMP_SIZE + if_null.0.len()) as u16)
        .then(&if_null); //                                               ..., cell
    splice.join = Some((chosen.0.len() as u16, joined));
    splice.prologue = chosen.then(&rest);
    Ok(())
}

fn probes(editor: &mut ClassEditor, name: &[u8], descriptor: &[u8]) -> Result<Asm> {
    Ok(Asm::default().with_constant(INVOKESTATIC, editor.method(MemberRef { owner: PROBES, name, descriptor })?))
}

pub fn asserting(editor: &mut ClassEditor, method_name: &str) -> Result<Asm> {
    let java_hash = method_name.encode_utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    Ok(Asm::default().int(editor, java_hash)?.then(&probes(editor, b"asserting", b"(I)V")?))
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
