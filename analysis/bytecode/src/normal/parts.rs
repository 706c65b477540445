//! Follows a reference to the class that declares it, or to the generated code that is part of its user.

use suitescope_classfile::access::{ABSTRACT, SYNTHETIC};
use suitescope_classfile::{ClassFile, Instruction, Member, MemberRef};

use super::classes::{Normaliser, Place};
use super::names::{is_numbered, is_numbered_method, without_numbering};

impl<'a> Normaliser<'a> {
    /// The class that a reference leads to: the one in the set that declares the member, or else the first superclass
    /// outside the set. `None` stands for `user` and its supertypes in the set, between which members move freely.
    pub fn owner<'m>(&self, user: &ClassFile, member: MemberRef<'m>) -> Option<&'m [u8]>
    where
        'a: 'm,
    {
        let ancestry = self.ancestry(member.owner);
        let is_it = |candidate: &Member| candidate.name == member.name && candidate.descriptor == member.descriptor;
        match ancestry.iter().find(|class| class.methods.iter().chain(&class.fields).any(is_it)) {
            Some(declarer) if member.name == b"<init>" => (declarer.name != user.name).then_some(declarer.name),
            Some(declarer) => self.ancestry(user.name).iter().all(|c| c.name != declarer.name).then_some(declarer.name),
            None => {
                let outside = ancestry.iter().filter_map(|class| class.superclass).find(|n| self.class(n).is_none());
                Some(outside.unwrap_or(member.owner))
            }
        }
    }

    /// The lambda body or accessor behind a reference.
    pub(super) fn generated_method(&self, member: MemberRef) -> Option<Place<'_, 'a>> {
        if !is_numbered(member.name) {
            return None;
        }
        let class = self.class(member.owner)?;
        let method = class.method(member.name, member.descriptor)?;
        is_numbered_method(method).then_some((class, method))
    }

    /// The methods of the anonymous or local class that this constructor builds, in a fixed order.
    pub(super) fn generated_class(&self, constructor: MemberRef) -> Vec<Place<'_, 'a>> {
        if constructor.name != b"<init>" || !is_numbered(constructor.owner) {
            return Vec::new();
        }
        let Some(class) = self.class(constructor.owner) else { return Vec::new() };
        let mut methods: Vec<_> = class.methods.iter().filter(|method| !method.is(SYNTHETIC | ABSTRACT)).collect();
        methods.sort_by_cached_key(|method| (method.name, without_numbering(method.descriptor)));
        methods.into_iter().map(|method| (class, method)).collect()
    }

    /// The generated methods that one instruction brings in.
    pub(super) fn nested(&self, class: &ClassFile<'a>, instruction: &Instruction) -> Vec<Place<'_, 'a>> {
        let (true, Some(index)) = (instruction.is_call(), instruction.constant()) else { return Vec::new() };
        let members = class.handles_of(index).chain(class.pool.member(index));
        members.flat_map(|m| self.generated_method(m).into_iter().chain(self.generated_class(m))).collect()
    }

    /// A method, and all the lambdas, accessors and anonymous classes that are part of it.
    pub fn parts<'n>(&'n self, place: Place<'n, 'a>) -> Vec<Place<'n, 'a>> {
        let mut parts = vec![place];
        let mut next = 0;
        while let Some(&(class, method)) = parts.get(next) {
            let instructions = class.code(method).ok().flatten().map(|code| code.instructions).unwrap_or_default();
            for part in instructions.iter().flat_map(|instruction| self.nested(class, instruction)) {
                if parts.iter().all(|known| !std::ptr::eq(known.1, part.1)) {
                    parts.push(part);
                }
            }
            next += 1;
        }
        parts
    }
}
