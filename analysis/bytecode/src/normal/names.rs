//! Spells names and literals, leaving out the numbers that the compiler chose.

use suitescope_classfile::access::{PRIVATE, SYNTHETIC};
use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Constant, Instruction, Member, Operand, text};

/// `a/B$2$1Local` as `a/B$$Local`, and `lambda$adds$3` as `lambda$adds$`; in descriptors too.
pub fn without_numbering(name: &[u8]) -> String {
    let mut kept = String::with_capacity(name.len());
    for letter in text(name).chars() {
        if !(letter.is_ascii_digit() && kept.ends_with('$')) {
            kept.push(letter);
        }
    }
    kept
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
pub(super) fn is_numbered_method(method: &Member) -> bool {
    method.is(SYNTHETIC | PRIVATE) && is_numbered(method.name)
}

pub(super) fn is_numbered(name: &[u8]) -> bool {
    name.windows(2).any(|pair| pair[0] == b'$' && pair[1].is_ascii_digit())
}

#[derive(Hash)]
pub(super) struct Literal {
    /// A number is spelled alike in every type that holds it exactly.
    pub value: String,
    /// A number's descriptor; empty for a string or `null`.
    pub kind: &'static str,
}

/// The literal that an instruction pushes.
pub(super) fn literal(class: &ClassFile, instruction: &Instruction) -> Option<Literal> {
    let op = instruction.op;
    let (value, kind) = match (op, &instruction.operand) {
        (ACONST_NULL, _) => ("null".into(), ""),
        (ICONST_M1..=ICONST_5, _) => ((i32::from(op) - i32::from(ICONST_0)).to_string(), "I"),
        (LCONST_0..=LCONST_1, _) => ((op - LCONST_0).to_string(), "J"),
        (FCONST_0..=FCONST_2, _) => ((op - FCONST_0).to_string(), "F"),
        (DCONST_0..=DCONST_1, _) => ((op - DCONST_0).to_string(), "D"),
        (BIPUSH | SIPUSH, Operand::Int(value)) => (value.to_string(), "I"),
        (LDC, Operand::Constant(index)) => return constant_literal(class, *index),
        _ => return None,
    };
    Some(Literal { value, kind })
}

pub(super) fn constant_literal(class: &ClassFile, index: u16) -> Option<Literal> {
    let (value, kind) = match class.pool.get(index) {
        Constant::Integer(value) => (value.to_string(), "I"),
        Constant::Long(value) => (value.to_string(), "J"),
        Constant::Float(bits) => (f32::from_bits(bits).to_string(), "F"),
        Constant::Double(bits) => (f64::from_bits(bits).to_string(), "D"),
        Constant::String(string) => (quoted(class.pool.utf8(string).ok()?), ""),
        _ => return None,
    };
    Some(Literal { value, kind })
}

/// Escaped, so that two lone surrogates stay distinct.
pub(super) fn quoted(string: &[u8]) -> String {
    format!("\"{}", string.escape_ascii())
}

/// A list as text that no other list has, as each item follows its length.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut list = String::from("[");
    for item in items {
        let item = item.to_string();
        list.extend([&item.len().to_string(), ":", &item]);
    }
    list + "]"
}
