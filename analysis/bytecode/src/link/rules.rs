//! The JVM's rules of linking, each for one use of a class or a member on one class path.

use suitescope_classfile::access::*;
use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Constant, MemberRef, binary_name, descriptor, text};

use super::resolver::{Resolved, Resolver};

/// Why something cannot link, in words; `None` if it can.
pub(super) type Problem = Option<String>;

/// In place of an opcode, for a use that no instruction makes.
pub(super) const NO_INSTRUCTION: u8 = NOP;

/// A member may be in a supertype that is not at hand, so it is missing only if all of them are.
pub(super) fn absence(path: &Resolver, member: MemberRef) -> Problem {
    let is_absent = path.ancestry(member.owner).is_complete && !path.has(member);
    is_absent.then(|| format!("{} is missing, or has another type", describe(member)))
}

pub(super) fn class_use(path: &Resolver, user: &ClassFile, name: &[u8], op: u8) -> Problem {
    let class = path.class(name)?;
    let problem = if !class.is(PUBLIC) && package_of(user.name) != package_of(name) {
        "is not accessible"
    } else if op == NEW && class.is(ABSTRACT | INTERFACE) {
        "is abstract"
    } else {
        return None;
    };
    Some(format!("class {} {problem}", binary_name(name)))
}

/// `constant` is the one that names the member. It says whether the owner was an interface when `user` was compiled.
pub(super) fn member_use(path: &Resolver, user: &ClassFile, member: MemberRef, op: u8, constant: Constant) -> Problem {
    let Some(found) = path.resolve(member) else { return absence(path, member) };
    let is_interface = path.class(member.owner)?.is(INTERFACE);
    let problem = if !is_accessible(path, user, member, &found) {
        "is not accessible"
    } else if found.is(STATIC) != matches!(op, GETSTATIC | PUTSTATIC | INVOKESTATIC) {
        if found.is(STATIC) { "is static" } else { "is not static" }
    } else if found.is(FINAL) && matches!(op, PUTSTATIC | PUTFIELD) && found.declarer.name != user.name {
        "is final"
    } else if matches!(constant, Constant::Method { interface, .. } if interface != is_interface) {
        if is_interface { "belongs to an interface" } else { "belongs to a class" }
    } else {
        return None;
    };
    Some(format!("{} {problem}", describe(member)))
}

fn is_accessible(path: &Resolver, user: &ClassFile, member: MemberRef, found: &Resolved) -> bool {
    let declarer = &found.declarer.name;
    // A protected constructor serves only `super(..)`.
    let is_inherited = member.name != b"<init>" || user.superclass == Some(member.owner);
    found.is(PUBLIC)
        || declarer == user.name
        || (!found.is(PRIVATE) && package_of(declarer) == package_of(user.name))
        || (found.is(PROTECTED) && is_inherited && path.ancestry(user.name).has(declarer))
}

/// Why a class cannot have its supertypes.
pub(super) fn inheritance(path: &Resolver, class: &ClassFile) -> Problem {
    class.supertypes().find_map(|name| supertype_use(path, class, name)).or_else(|| final_override(path, class))
}

fn supertype_use(path: &Resolver, class: &ClassFile, name: &[u8]) -> Problem {
    let supertype = path.class(name)?;
    let is_implemented = class.superclass != Some(name);
    if supertype.is(FINAL) || supertype.is(INTERFACE) != is_implemented {
        return Some(format!("class {} cannot be a supertype in this way", binary_name(name)));
    }
    class_use(path, class, name, NO_INSTRUCTION)
}

fn final_override(path: &Resolver, class: &ClassFile) -> Problem {
    for method in class.methods.iter().filter(|method| !method.is(STATIC | PRIVATE) && !method.name.starts_with(b"<")) {
        let overridden = MemberRef { owner: class.superclass?, name: method.name, descriptor: method.descriptor };
        if path.resolve(overridden).is_some_and(|found| found.is(FINAL) && !found.is(PRIVATE | STATIC)) {
            return Some(format!("{} is final", describe(overridden)));
        }
    }
    None
}

fn package_of(class: &[u8]) -> Option<&[u8]> {
    class.rsplitn(2, |&byte| byte == b'/').nth(1)
}

fn describe(member: MemberRef) -> String {
    let name = format!("{}#{}", binary_name(member.owner), text(member.name));
    if member.descriptor.starts_with(b"(") {
        format!("method {name}({})", descriptor::parameter_list(member.descriptor))
    } else {
        format!("field {name}")
    }
}
