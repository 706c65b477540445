//! Names that class files know and a test's source does not.

use std::collections::BTreeSet;

use suitescope_classfile::{ClassFile, Constant, MemberRef, Reader, access, binary_name, descriptor, text};
use suitescope_patch::ParameterNames;
use suitescope_profile::{Role, TestIndex};

use crate::suite::Suite;

/// What the program's methods that a test calls name their parameters, where they were compiled with those names.
pub(super) fn parameters_of_callees(suite: &Suite, row: TestIndex) -> ParameterNames {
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

/// The types and members that a test's class names, as source spells them in full: `java.util.Map.Entry`.
pub(super) fn references(suite: &Suite, row: TestIndex) -> BTreeSet<String> {
    let Some(class) = suite.declaring_class(row) else { return BTreeSet::new() };
    let pool = &suite.classes.get(class).pool;
    let mut names: Vec<String> = Vec::new();
    for (index, constant) in (0..).zip(&pool.constants) {
        match constant {
            Constant::Class(_) => names.extend(pool.class(index).map(|name| text(name).into())),
            Constant::Field { .. } | Constant::Method { .. } => {
                names.extend(pool.member(index).map(|member| format!("{}.{}", text(member.owner), text(member.name))));
            }
            // Annotations, locals and type arguments have only a descriptor or a signature, such as `La/List<Lb/Item;>;`.
            Constant::Utf8(bytes) => {
                let parts = text(bytes).into_owned();
                names.extend(parts.split([';', '<']).filter_map(|part| Some(part.split_once('L')?.1.to_owned())));
            }
            _ => {}
        }
    }
    names.into_iter().map(|name| name.replace(['/', '$'], ".")).collect()
}
