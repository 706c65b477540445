//! Adds to a framework's class the calls that the table of hooks asks for.

use suitescope_classfile::edit::{Asm, ClassEditor, Splice};
use suitescope_classfile::op::{ACONST_NULL, ALOAD, DUP, ICONST_0, ILOAD};
use suitescope_classfile::{ClassFile, Code, Member, Result, access, descriptor};

use super::calls;
use super::hook_table::{Argument, Handler, Hook, hooks_of};

/// By the class's internal name.
pub fn is_hooked(class: &[u8]) -> bool {
    !hooks_of(class).is_empty()
}

/// The class with its hooks. A hook whose method this release of the framework lacks is passed over.
pub fn hook(class: &ClassFile) -> Result<Vec<u8>> {
    let hooks = hooks_of(class.name);
    let mut editor = ClassEditor::new(class);
    for (position, method) in class.methods.iter().enumerate() {
        // A bridge calls the real method, which would raise the event again.
        if method.is(access::BRIDGE) {
            continue;
        }
        let signature = [method.name, method.descriptor].concat();
        if let Some(hook) = hooks.iter().find(|hook| signature.starts_with(hook.method.as_bytes()))
            && let Some(code) = class.code(method)?
        {
            let splice = splice(&mut editor, hook, method, &code)?;
            editor.splice(position, &code, &splice)?;
        }
    }
    Ok(editor.finish().unwrap_or_else(|| class.bytes.to_vec()))
}

fn splice(editor: &mut ClassEditor, hook: &Hook, method: &Member, code: &Code) -> Result<Splice> {
    let mut splice = Splice { stack: calls::STACK, ..Splice::default() };
    if let Some(handler) = &hook.on_entry {
        splice.prologue = call(editor, handler, ACONST_NULL)?;
    }
    if let Some(handler) = &hook.on_return {
        let returns_object = descriptor::class_in(descriptor::return_type(method.descriptor)).is_some();
        splice.add_before_returns(code, &call(editor, handler, if returns_object { DUP } else { ACONST_NULL })?);
    }
    if let Some(handler) = &hook.on_throw {
        splice.on_throw = Some(call(editor, handler, DUP)?);
    }
    Ok(splice)
}

/// `push_result` is the instruction that gives [`Argument::Result`] at this place.
fn call(editor: &mut ClassEditor, handler: &Handler, push_result: u8) -> Result<Asm> {
    let mut references = Vec::new();
    let mut number = Asm::default().op(ICONST_0);
    for &argument in handler.arguments {
        match argument {
            Argument::Object(slot) => references.push(Asm::default().local(ALOAD, slot)),
            Argument::Result => references.push(Asm::default().op(push_result)),
            Argument::Int(slot) => number = Asm::default().local(ILOAD, slot),
        }
    }
    references.resize(3, Asm::default().op(ACONST_NULL));
    let arguments = references.iter().fold(Asm::default(), Asm::then).then(&number);
    calls::event(editor, arguments, handler)
}
