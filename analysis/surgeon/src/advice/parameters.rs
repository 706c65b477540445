//! What the program calls its parameters, which a merged test can call its own.

use suitescope_classfile::{ClassFile, MemberRef, Reader, access, binary_name, descriptor, text};
use suitescope_patch::ParameterNames;
use suitescope_profile::{Role, TestIndex};

use crate::suite::Suite;

/// What the program's methods that a test calls name their parameters, where they were compiled with those names.
pub(super) fn of_callees(suite: &Suite, row: TestIndex) -> ParameterNames {
    let Some(method) = suite.declaration(row).compiled else { return ParameterNames::new() };
    let mut calls = Vec::from_iter(suite.classes.references(method));
    calls.sort_by_key(|call| (call.owner, call.name, call.descriptor));
    let named = calls.into_iter().filter_map(|call| {
        let names = parameter_names(suite, call)?;
        let owner = binary_name(call.owner);
        let as_written = if call.name == b"<init>" { owner.rsplit(['.', '$']).next()?.into() } else { text(call.name) };
        Some(((as_written.into_owned(), names.len()), names))
    });
    named.collect()
}

fn parameter_names(suite: &Suite, call: MemberRef) -> Option<Vec<String>> {
    let owner = suite.profile.class_named(&binary_name(call.owner)).filter(|class| class.role == Role::Program)?;
    let class = ClassFile::parse(&owner.bytes).ok()?;
    let method = class.method(call.name, call.descriptor)?;
    let code = class.code(method).ok()??;
    let table = code.attributes.iter().find(|attribute| attribute.name == b"LocalVariableTable")?;
    let variables = Reader::new(table.data).list(|reader| {
        let (start, _length, name, _type, slot) =
            (reader.u16()?, reader.u16()?, reader.u16()?, reader.u16()?, reader.u16()?);
        Ok((start, u32::from(slot), name))
    });
    let variables = variables.ok()?;

    let mut names = Vec::new();
    let mut next_slot = u32::from(!method.is(access::STATIC));
    for parameter in descriptor::parameters(call.descriptor) {
        let &(.., name) = variables.iter().find(|&&(start, slot, _)| start == 0 && slot == next_slot)?;
        names.push(text(class.pool.utf8(name).ok()?).into_owned());
        next_slot += descriptor::slots(parameter);
    }
    Some(names)
}
