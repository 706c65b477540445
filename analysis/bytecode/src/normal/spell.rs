//! Spells a constant out as text, in more or less detail.

use suitescope_classfile::{ClassFile, Constant, MemberRef, descriptor, text};

use super::classes::Normaliser;
use super::names::{constant_literal, listed, simple_name, without_numbering};

/// How much of an instruction counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// All that can change what the code does.
    Exact,
    /// As exact, without the lambdas, accessors and anonymous classes that it uses.
    Shallow,
    /// Classes go by simple name, every JUnit's assertions are alike, and jumps have no targets.
    Loose,
}

impl<'a> Normaliser<'a> {
    /// Empty where the constant is malformed, and `none` for the index 0 of an instruction that has no constant.
    pub(super) fn constant(&self, class: &ClassFile<'a>, index: u16, detail: Detail) -> String {
        let pool = &class.pool;
        let spelled = match pool.get(index) {
            Constant::Class(_) => pool.class(index).map(|name| class_name(class, name, detail)),
            Constant::MethodType(types) => pool.utf8(types).map(|types| types_name(class, types, detail)),
            Constant::Field { .. } | Constant::Method { .. } | Constant::MethodHandle { .. } => {
                pool.handle(index).or(pool.member(index)).map(|member| self.member(class, member, detail))
            }
            Constant::Dynamic { bootstrap, .. } => {
                pool.member(index).map(|site| self.dynamic(class, site, bootstrap, detail))
            }
            _ => Ok(constant_literal(class, index).map_or("none".into(), |it| format!("{}={}", it.kind, it.value))),
        };
        spelled.unwrap_or_default()
    }

    /// A call site or a dynamic constant, with its bootstrap method and that one's arguments.
    fn dynamic(&self, class: &ClassFile<'a>, site: MemberRef, bootstrap: u16, detail: Detail) -> String {
        let mut arguments = Vec::new();
        for &argument in class.bootstraps.get(usize::from(bootstrap)).into_iter().flatten() {
            // A dynamic constant can only be built from earlier ones, which also rules out a cycle.
            if !matches!(class.pool.get(argument), Constant::Dynamic { bootstrap: inner, .. } if inner >= bootstrap) {
                arguments.push(self.constant(class, argument, detail));
            }
        }
        format!("{}{}{}", text(site.name), types_name(class, site.descriptor, detail), listed(&arguments))
    }

    fn member(&self, class: &ClassFile<'a>, member: MemberRef<'a>, detail: Detail) -> String {
        let owner = match detail {
            Detail::Exact | Detail::Shallow => Some(member.owner),
            Detail::Loose => self.owner(class, member),
        };
        let is_junit = owner.is_some_and(|owner| owner.starts_with(b"junit/") || owner.starts_with(b"org/junit/"));
        if is_junit && detail == Detail::Loose {
            return text(member.name).into();
        }
        // A lambda is named after its method, which may have been renamed.
        let name = if self.generated_method(member).is_some() { "".into() } else { without_numbering(member.name) };
        let owner = owner.map(|owner| class_name(class, owner, detail)).unwrap_or_default();
        format!("{owner}.{name}{}", types_name(class, member.descriptor, detail))
    }
}

/// Loosely, the class that the code is in has no name, since a move changes it.
fn class_name(user: &ClassFile, name: &[u8], detail: Detail) -> String {
    let is_own = user.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(b"$"));
    match detail {
        Detail::Exact | Detail::Shallow => without_numbering(name),
        Detail::Loose if is_own => String::new(),
        Detail::Loose => simple_name(name),
    }
}

/// Spells a field's or a method's descriptor.
fn types_name(user: &ClassFile, types: &[u8], detail: Detail) -> String {
    if detail != Detail::Loose {
        return without_numbering(types);
    }
    let one = |field: &[u8]| match descriptor::class_in(field) {
        Some(name) => format!("{}{};", "[".repeat(field.len() - name.len() - 2), class_name(user, name, detail)),
        None => text(field).into(),
    };
    if types.starts_with(b"(") {
        descriptor::parameters(types).chain([descriptor::return_type(types)]).map(one).collect()
    } else {
        one(types)
    }
}
