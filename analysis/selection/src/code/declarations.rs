//! All that a class file says besides its code and its annotations, in a form that compares across builds.
//!
//! An attribute is passed over only if it is known to make no difference. An unknown one counts byte for byte.

use std::collections::BTreeSet;

use suitescope_bytecode::normal::{fingerprint, is_generated, type_annotations, without_numbering};
use suitescope_classfile::access::{PUBLIC, STATIC, SYNTHETIC};
use suitescope_classfile::{Attribute, ClassFile, Constant, Member, Pool, Reader, Result};

use super::changes::Redeclared;

/// Compared elsewhere, or only for debuggers and compilers, or implied by the members.
const PASSED_OVER: [&str; 17] = [
    "AnnotationDefault",
    "BootstrapMethods",
    "Code",
    "Deprecated",
    "EnclosingMethod",
    "InnerClasses",
    "NestHost",
    "NestMembers",
    "Record",
    "RuntimeInvisibleAnnotations",
    "RuntimeInvisibleParameterAnnotations",
    "RuntimeInvisibleTypeAnnotations",
    "RuntimeVisibleAnnotations",
    "RuntimeVisibleParameterAnnotations",
    "SourceDebugExtension",
    "SourceFile",
    "Synthetic",
];

/// `None` if reflection shows the same of both.
pub(super) fn difference(before: &ClassFile, after: &ClassFile) -> Option<Redeclared> {
    let is_property = |method: &Member| {
        method.is(PUBLIC)
            && !method.is(STATIC)
            && [&b"get"[..], b"is", b"set"].iter().any(|it| method.name.starts_with(it))
    };
    if state(before) != state(after) {
        Some(Redeclared::State)
    } else if methods(before, is_property) != methods(after, is_property) {
        Some(Redeclared::Properties)
    } else if methods(before, |_| true) != methods(after, |_| true) || members(before) != members(after) {
        Some(Redeclared::Inside)
    } else {
        None
    }
}

/// Equal for two members if reflection shows the same of both.
pub(super) fn of_member(class: &ClassFile, member: &Member) -> u64 {
    fingerprint(&(member.name, member.descriptor, member.access, attributes(&member.attributes, &class.pool)))
}

/// Fields are in order, since libraries that write objects out follow it.
fn state(class: &ClassFile) -> u64 {
    let fields: Vec<_> = class.fields.iter().filter(|it| !it.is(SYNTHETIC)).map(|it| of_member(class, it)).collect();
    fingerprint(&(fields, class.major, attributes(&class.attributes, &class.pool)))
}

fn methods(class: &ClassFile, is_wanted: impl Fn(&Member) -> bool) -> BTreeSet<u64> {
    let declared = class.methods.iter().filter(|it| !is_generated(class, it) && it.name != b"<clinit>");
    declared.filter(|method| is_wanted(method)).map(|method| of_member(class, method)).collect()
}

/// Its member classes.
fn members(class: &ClassFile) -> BTreeSet<String> {
    let own = class.nested_classes().into_iter().filter(|nested| nested.outer == Some(class.name));
    own.map(|nested| without_numbering(nested.name)).collect()
}

fn attributes(all: &[Attribute], pool: &Pool) -> BTreeSet<u64> {
    let counted = all.iter().filter(|attribute| !PASSED_OVER.iter().any(|name| name.as_bytes() == attribute.name));
    let hash = |attribute: &Attribute| match resolved(attribute, pool) {
        Ok(Some(parts)) => fingerprint(&(attribute.name, parts)),
        _ => fingerprint(&(attribute.name, attribute.data)),
    };
    counted.map(hash).collect()
}

/// An attribute with constants in place of their indexes, which any edit can shift. `None` for an unknown one.
fn resolved<'a>(attribute: &Attribute<'a>, pool: &Pool<'a>) -> Result<Option<Vec<Constant<'a>>>> {
    let constant = |reader: &mut Reader| {
        Ok(match pool.get(reader.u16()?) {
            Constant::Class(text) | Constant::String(text) => pool.get(text),
            other => other,
        })
    };
    let reader = &mut Reader::new(attribute.data);
    let mut parts = Vec::new();
    match attribute.name {
        b"Signature" | b"ConstantValue" => parts.push(constant(reader)?),
        b"Exceptions" | b"PermittedSubclasses" => parts = reader.list(constant)?,
        b"MethodParameters" => {
            for _ in 0..reader.u8()? {
                parts.extend([constant(reader)?, Constant::Integer(reader.u16()?.into())]);
            }
        }
        b"RuntimeVisibleTypeAnnotations" => parts = type_annotations(attribute, pool)?,
        _ => return Ok(None),
    }
    Ok(Some(parts))
}
