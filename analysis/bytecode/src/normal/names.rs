//! Spells out what an instruction refers to, leaving out the numbers that the compiler chose.

use super::{Normaliser, Place};
use suitescope_classfile::access::{ABSTRACT, PRIVATE, SYNTHETIC};
use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Code, Constant, Instruction, Member, MemberRef, Operand, text};

/// `a/B$2$1Local` as `a/B$$Local`, and `lambda$adds$3` as `lambda$adds$`; in descriptors too.
pub fn without_numbering(name: &[u8]) -> String {
    let mut after_dollar = false;
    let is_kept = |&c: &char| {
        let is_number = after_dollar && c.is_ascii_digit();
        after_dollar = c == '$' || is_number;
        !is_number
    };
    text(name).chars().filter(is_kept).collect()
}

/// `Line` for `com/acme/Cart$Line`; nothing for an anonymous class.
pub fn simple_name(class: &[u8]) -> String {
    without_numbering(class).rsplit(['/', '$']).next().unwrap_or_default().into()
}

/// Whether the compiler numbered this class or method: it is then part of the method that uses it.
pub fn is_generated(class: &ClassFile, method: &Member) -> bool {
    is_numbered(class.name) || is_numbered_method(method)
}

/// Kotlin's lambdas are private, and not marked as synthetic.
fn is_numbered_method(method: &Member) -> bool {
    method.is(SYNTHETIC | PRIVATE) && is_numbered(method.name)
}

fn is_numbered(class: &[u8]) -> bool {
    class.windows(2).any(|pair| pair[0] == b'$' && pair[1].is_ascii_digit())
}

/// A literal's value and type. A number is spelled alike in every type that holds it exactly.
pub(super) fn literal(class: &ClassFile, instruction: &Instruction) -> Option<(String, &'static str)> {
    let op = instruction.op;
    Some(match (op, &instruction.operand) {
        (ACONST_NULL, _) => ("null".into(), ""),
        (ICONST_M1..=ICONST_5, _) => ((i32::from(op) - i32::from(ICONST_0)).to_string(), "I"),
        (LCONST_0..=LCONST_1, _) => ((op - LCONST_0).to_string(), "J"),
        (FCONST_0..=FCONST_2, _) => ((op - FCONST_0).to_string(), "F"),
        (DCONST_0..=DCONST_1, _) => ((op - DCONST_0).to_string(), "D"),
        (BIPUSH | SIPUSH, Operand::Int(value)) => (value.to_string(), "I"),
        (LDC, Operand::Constant(index)) => return constant_literal(class, *index),
        _ => return None,
    })
}

pub(super) fn constant_literal(class: &ClassFile, index: u16) -> Option<(String, &'static str)> {
    Some(match class.pool.get(index) {
        Constant::Integer(value) => (value.to_string(), "I"),
        Constant::Long(value) => (value.to_string(), "J"),
        Constant::Float(bits) => (f32::from_bits(bits).to_string(), "F"),
        Constant::Double(bits) => (f64::from_bits(bits).to_string(), "D"),
        Constant::String(string) => (quoted(class.pool.utf8(string).ok()?), ""),
        _ => return None,
    })
}

/// Escaped, so that two lone surrogates stay distinct.
pub(super) fn quoted(string: &[u8]) -> String {
    format!("\"{}", string.escape_ascii())
}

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
        let class = self.class(member.owner).filter(|_| is_numbered(member.name))?;
        let method = class.method(member.name, member.descriptor)?;
        is_numbered_method(method).then_some((class, method))
    }

    /// The methods of the anonymous or local class that this constructor builds, in a fixed order.
    pub(super) fn generated_class(&self, constructor: MemberRef) -> Vec<Place<'_, 'a>> {
        let Some(class) =
            self.class(constructor.owner).filter(|c| constructor.name == b"<init>" && is_numbered(c.name))
        else {
            return Vec::new();
        };
        let mut methods: Vec<_> = class.methods.iter().filter(|method| !method.is(SYNTHETIC | ABSTRACT)).collect();
        methods.sort_by_cached_key(|method| (method.name, without_numbering(method.descriptor)));
        methods.into_iter().map(|method| (class, method)).collect()
    }

    /// The generated methods that one instruction brings in.
    pub(super) fn nested(&self, class: &ClassFile<'a>, instruction: &Instruction) -> Vec<Place<'_, 'a>> {
        let Some(index) = instruction.constant().filter(|_| instruction.is_call()) else { return Vec::new() };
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

    /// A switch's cases, sorted. Over an enum they are the constants' names, since javac numbers them class by class.
    pub(super) fn switch_cases(&self, class: &ClassFile, code: &Code, index: usize) -> Vec<(String, u32)> {
        let Operand::Switch(switch) = &code.instructions[index].operand else { return Vec::new() };
        let is_table_read = index > 0 && code.instructions[index - 1].op == IALOAD;
        let mut earlier = code.instructions[..index].iter().rev().take_while(|_| is_table_read);
        let table = earlier.find_map(|i| class.pool.member(i.constant()?).ok().filter(|m| is_switch_table(m.name)));
        let names = table.and_then(|table| self.switch_table(table)).unwrap_or_default();
        let name = |key: i32| names.iter().find(|(number, _)| *number == key.to_string()).map(|(_, name)| name.clone());
        let cases = switch.cases.iter().filter(|&&(_, target)| target != switch.default);
        let mut cases: Vec<_> = cases.map(|&(key, target)| (name(key).unwrap_or(key.to_string()), target)).collect();
        cases.sort();
        cases
    }

    /// Reads each `table[Colour.RED.ordinal()] = 1` of the table's initialiser.
    fn switch_table(&self, table: MemberRef) -> Option<Vec<(String, String)>> {
        let class = self.class(table.owner)?;
        let code = class.code(class.method(b"<clinit>", b"()V")?).ok()??;
        let member = |instruction: &Instruction| class.pool.member(instruction.constant()?).ok();
        let entry = |run: &[Instruction]| {
            (run[4].op == IASTORE && member(&run[0])? == table).then_some(())?;
            Some((literal(class, &run[3])?.0, text(member(&run[1])?.name).into()))
        };
        Some(code.instructions.windows(5).filter_map(entry).collect())
    }
}

fn is_switch_table(field: &[u8]) -> bool {
    field.starts_with(b"$SwitchMap$")
}
