//! Tells whether the program's code differs between two versions.

use suitescope_bytecode::normal::{Detail, Normaliser, fingerprint, is_generated};
use suitescope_classfile::{ClassFile, Constant, Member, internal_name};
use suitescope_mutants::Mutant;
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

/// Whether a mutant of the old program is one of the new too, if that has its id.
///
/// An id outlives an edit to its method, unless the compiler named that method: then it is known by its code.
pub(crate) fn is_in_unchanged_method<'p>(mutant: &Mutant, old: &Side<'p>, new: &Side<'p>) -> bool {
    let (class, name) = (internal_name(mutant.class()), internal_name(mutant.method_name()));
    let descriptor = internal_name(&mutant.descriptor);
    let [before, after] = [old, new].map(|side| {
        let class = side.program().class(&class)?;
        Some((class, class.method(&name, &descriptor)?))
    });
    match (before, after) {
        (Some((class, method)), _) if is_generated(class, method) => true,
        (Some(before), Some(after)) => {
            old.program().instructions(before, Detail::Shallow) == new.program().instructions(after, Detail::Shallow)
        }
        _ => false,
    }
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
