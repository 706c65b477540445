//! The bytecode of each call to the shim.

use suitescope_classfile::edit::{Asm, ClassEditor, Join, Splice};
use suitescope_classfile::op::*;
use suitescope_classfile::{Code, MemberRef, Result};

use super::hook_table::{Handler, INITIALIZER_BEGINS, INITIALIZER_ENDS};
use crate::shim::numbers::LEAD_METHODS;

const PROBES: &[u8] = b"java/lang/SuitescopeProbes";
const LEAD_THREAD: MemberRef = MemberRef { owner: PROBES, name: b"leadThread", descriptor: b"Ljava/lang/Thread;" };
const CURRENT_THREAD: MemberRef =
    MemberRef { owner: b"java/lang/Thread", name: b"currentThread", descriptor: b"()Ljava/lang/Thread;" };
const ON_EVENT: MemberRef = MemberRef {
    owner: b"java/lang/SuitescopeHooks",
    name: b"on",
    descriptor: b"(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;II)V",
};

/// The class of what an entry gives.
pub const CELL: &[u8] = b"[J";
/// The most that any of these calls adds to the operand stack: an event's five arguments.
pub const STACK: u16 = 5;

/// What a method tells the shim on entry.
#[derive(Clone, Copy)]
pub struct Entry {
    pub method: u32,
    pub has_receiver: bool,
}

impl Entry {
    /// `...` to `..., cell`, in the fewest bytes.
    pub fn on_any_thread(self, editor: &mut ClassEditor) -> Result<Asm> {
        Ok(self.arguments(editor)?.then(&self.call(editor, b"enter")?))
    }

    /// Adds to the prologue what [`Self::on_any_thread`] does, with a shorter way for the lead thread.
    ///
    /// The choice is made here and not in the shim, so that the JIT profiles it for each method, and compiles one way
    /// only into a method that one thread runs. It also makes just one such test for all that it inlines.
    pub fn add_to(self, editor: &mut ClassEditor, splice: &mut Splice) -> Result<()> {
        const JUMP_SIZE: usize = 3;
        let earlier = std::mem::take(&mut splice.prologue);
        if self.method >= LEAD_METHODS {
            splice.prologue = earlier.then(&self.on_any_thread(editor)?);
            return Ok(());
        }
        let on_any = self.call(editor, b"enter")?;
        let on_lead = self.call(editor, b"enterOnLead")?.with_constant(GOTO, (JUMP_SIZE + on_any.0.len()) as u16);
        let lead_way = earlier
            .then(&self.arguments(editor)?) //                             ..., arguments
            .with_constant(INVOKESTATIC, editor.method(CURRENT_THREAD)?)
            .with_constant(GETSTATIC, editor.field(LEAD_THREAD)?) //       ..., arguments, this thread, the lead thread
            .with_constant(IF_ACMPNE, (JUMP_SIZE + on_lead.0.len()) as u16)
            .then(&on_lead); //                                            ..., cell
        let arguments: &[&[u8]] = if self.has_receiver { &[b"I", b"Ljava/lang/Object;"] } else { &[b"I"] };
        splice.joins.push(Join { offset: lead_way.0.len() as u16, stack: arguments });
        splice.prologue = lead_way.then(&on_any);
        splice.joins.push(Join { offset: splice.prologue.0.len() as u16, stack: &[CELL] });
        Ok(())
    }

    fn arguments(self, editor: &mut ClassEditor) -> Result<Asm> {
        let id = Asm::default().int(editor, self.method as i32)?;
        Ok(if self.has_receiver { id.local(ALOAD, 0) } else { id })
    }

    fn call(self, editor: &mut ClassEditor, name: &[u8]) -> Result<Asm> {
        probes(editor, name, if self.has_receiver { b"(ILjava/lang/Object;)[J" } else { b"(I)[J" })
    }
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
