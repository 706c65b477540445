//! The bytecode of each call to the shim.

use suitescope_classfile::edit::{Asm, ClassEditor, Splice};
use suitescope_classfile::op::*;
use suitescope_classfile::{Code, MemberRef, Result};

use super::hook_table::{Handler, INITIALIZER_BEGINS, INITIALIZER_ENDS};

const PROBES: &[u8] = b"java/lang/SuitescopeProbes";
const ON_EVENT: MemberRef = MemberRef {
    owner: b"java/lang/SuitescopeHooks",
    name: b"on",
    descriptor: b"(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;II)V",
};

/// The class of what an entry gives.
pub const CELL: &[u8] = b"[J";
/// The most that any of these calls adds to the operand stack: an event's five arguments.
pub const STACK: u16 = 5;

/// `...` to `..., cell`, in the fewest bytes.
pub fn enter(editor: &mut ClassEditor, method: u32, has_receiver: bool) -> Result<Asm> {
    let id = Asm::default().int(editor, method as i32)?;
    if has_receiver {
        Ok(id.local(ALOAD, 0).then(&probes(editor, b"enter", b"(ILjava/lang/Object;)[J")?))
    } else {
        Ok(id.then(&probes(editor, b"enter", b"(I)[J")?))
    }
}

/// The two ways to a method's cell.
struct Ways {
    /// Gives the cell on the lead thread, and else null.
    on_lead: Asm,
    on_any: Asm,
    /// The types on the stack where the ways join.
    joined: &'static [&'static [u8]],
    /// From there to `..., cell`.
    rest: Asm,
}

/// Adds to the prologue what [`enter`] does, but tries the lead thread's way first.
///
/// The choice is made here and not in the shim, so that the JIT profiles it for each method, and compiles one way only
/// into a method that one thread runs.
pub fn enter_fast(editor: &mut ClassEditor, method: u32, has_receiver: bool, splice: &mut Splice) -> Result<()> {
    const JUMP_SIZE: usize = 3;
    let id = Asm::default().int(editor, method as i32)?;
    let ways = if has_receiver {
        Ways {
            on_lead: id.op(DUP).then(&probes(editor, b"cellOnLead", b"(I)[J")?),
            on_any: Asm::default().op(DUP).then(&probes(editor, b"cellOnAny", b"(I)[J")?),
            joined: &[b"I", CELL],
            rest: Asm::default().local(ALOAD, 0).then(&probes(editor, b"count", b"(I[JLjava/lang/Object;)[J")?),
        }
    } else {
        Ways {
            on_lead: id.then(&probes(editor, b"enterOnLead", b"(I)[J")?),
            on_any: enter(editor, method, false)?,
            joined: &[CELL],
            rest: Asm::default(),
        }
    };
    let if_null = Asm::default().op(POP).then(&ways.on_any);
    let chosen = std::mem::take(&mut splice.prologue)
        .then(&ways.on_lead) //                                           ..., cell or null
        .op(DUP)
        .with_constant(IFNONNULL, (JUMP_SIZE + if_null.0.len()) as u16)
        .then(&if_null); //                                               ..., cell
    splice.join = Some((chosen.0.len() as u16, ways.joined));
    splice.prologue = chosen.then(&ways.rest);
    Ok(())
}

/// Sets one probe of the cell that is in this local.
pub fn hit(cell: u16, index: i16) -> Asm {
    Asm::default()
        .local(ALOAD, cell) // ..., cell
        .short(index) //       ..., cell, index
        .op(LCONST_1) //       ..., cell, index, 1L
        .op(LASTORE) //        ...
}

fn probes(editor: &mut ClassEditor, name: &[u8], descriptor: &[u8]) -> Result<Asm> {
    Ok(Asm::default().with_constant(INVOKESTATIC, editor.method(MemberRef { owner: PROBES, name, descriptor })?))
}

/// Says that the method of this name is about to assert. The name goes as its hash, which needs no string constant.
pub fn asserting(editor: &mut ClassEditor, method_name: &str) -> Result<Asm> {
    Ok(Asm::default().int(editor, java_hash(method_name))?.then(&probes(editor, b"asserting", b"(I)V")?))
}

/// As `String.hashCode`.
fn java_hash(text: &str) -> i32 {
    text.encode_utf16().fold(0, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}

/// Follows `arguments`, which pushes three references and an int.
pub fn event(editor: &mut ClassEditor, arguments: Asm, handler: &Handler) -> Result<Asm> {
    Ok(arguments.short(handler.event() as i16).with_constant(INVOKESTATIC, editor.method(ON_EVENT)?))
}

pub fn initializer_begins(editor: &mut ClassEditor, class: &[u8]) -> Result<Asm> {
    let arguments = binary_name(editor, class)?.op(ACONST_NULL).op(ACONST_NULL).op(ICONST_0);
    event(editor, arguments, &INITIALIZER_BEGINS)
}

pub fn initializer_ends(editor: &mut ClassEditor, class: &[u8], code: &Code, splice: &mut Splice) -> Result<()> {
    let name_and_padding = binary_name(editor, class)?.op(ACONST_NULL).op(ICONST_0);
    let on_return = Asm::default().op(ACONST_NULL).then(&name_and_padding);
    let on_throw = Asm::default().op(DUP).then(&name_and_padding);
    splice.add_before_returns(code, &event(editor, on_return, &INITIALIZER_ENDS)?);
    splice.on_throw = Some(event(editor, on_throw, &INITIALIZER_ENDS)?);
    Ok(())
}

fn binary_name(editor: &mut ClassEditor, class: &[u8]) -> Result<Asm> {
    let name: Vec<u8> = class.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect();
    Ok(Asm::default().with_constant(LDC_W, editor.string(&name)?))
}
