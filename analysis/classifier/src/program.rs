//! Tells whether the program's code differs between two versions.

use suitescope_bytecode::normal::{Detail, Normaliser, fingerprint, is_generated};
use suitescope_classfile::{ClassFile, Constant, Member};
use suitescope_profile::{Profile, Role};

use crate::side::Side;

/// Comments, layout, local names and the order of members are no change.
pub(crate) fn is_changed(old: &Side, new: &Side) -> bool {
    if class_files(old.profile).eq(class_files(new.profile)) {
        return false;
    }
    let differs = |one: &Normaliser, other: &Normaliser| {
        one.classes().any(|class| content(one, class) != other.class(class.name).and_then(|twin| content(other, twin)))
    };
    differs(old.program(), new.program()) || differs(new.program(), old.program())
}

fn class_files(profile: &Profile) -> impl Iterator<Item = &[u8]> {
    profile.classes.iter().filter(|class| class.role == Role::Program).map(|class| &class.bytes[..])
}

/// `None` for a class with nothing of its own, such as an anonymous one, which counts with the method that makes it.
fn content<'a>(classes: &Normaliser<'a>, class: &ClassFile<'a>) -> Option<u64> {
    let mut hashes = Vec::new();
    for method in class.methods.iter().filter(|method| !is_generated(class, method)) {
        let code = classes.instructions((class, method), Detail::Exact);
        hashes.push(fingerprint(&(method.name, method.descriptor, method.access, code)));
    }
    for field in class.fields.iter().filter(|field| !is_generated(class, field)) {
        hashes.push(fingerprint(&(field.name, field.descriptor, field.access, constant_value(class, field))));
    }
    hashes.sort_unstable();
    (!hashes.is_empty()).then(|| fingerprint(&(class.supertypes().collect::<Vec<_>>(), hashes)))
}

/// A constant field has its value in an attribute, and in no code.
fn constant_value<'a>(class: &ClassFile<'a>, field: &Member) -> Option<Constant<'a>> {
    let index = u16::from_be_bytes(field.attribute("ConstantValue")?.data.try_into().ok()?);
    Some(match class.pool.get(index) {
        Constant::String(string) => class.pool.get(string),
        number => number,
    })
}
