//! Finds the code that may reach a class by reflection, and so depends on it without running any of its methods.

use rustc_hash::FxHashSet;
use suitescope_bytecode::normal::Normaliser;
use suitescope_classfile::op::{CHECKCAST, INSTANCEOF, LDC};
use suitescope_classfile::{Annotation, Attribute, ClassFile, Code, Constant, ElementValue, Instruction, Member};
use suitescope_classfile::{Reader, descriptor};

/// A class literal that goes straight into one of these only lends its name.
const NAME_USERS: [&str; 9] = [
    "desiredAssertionStatus",
    "getClassLoader",
    "getLog",
    "getLogger",
    "getName",
    "getPackage",
    "getResource",
    "getResourceAsStream",
    "getSimpleName",
];

/// How the names begin of `Class`'s methods that give its members.
const MEMBER_LOOKUPS: [&str; 5] = ["getConstructor", "getDeclared", "getField", "getMethod", "getRecordComponents"];

/// The classes that one method names, in internal form.
#[derive(Default)]
pub(crate) struct Names {
    /// As a class literal or a string, in its code, or in an annotation on it, on its class or on a field.
    pub literals: FxHashSet<Vec<u8>>,
    /// In a cast or `instanceof`, as after deserializing.
    pub casts: FxHashSet<Vec<u8>>,
    /// Whether it looks up the members of a class that it does not name, which may be any.
    pub reflects_on_any: bool,
}

impl Names {
    pub fn of(class: &ClassFile, method: &Member, code: &Code) -> Self {
        let mut names = Self::default();
        for (position, instruction) in code.instructions.iter().enumerate() {
            let Some(index) = instruction.constant() else { continue };
            let named = || class.pool.class(index).map(|name| element_of(name).to_vec());
            match (instruction.op, class.pool.get(index)) {
                (CHECKCAST | INSTANCEOF, _) => names.casts.extend(named()),
                (LDC, Constant::Class(_)) if !lends_name(class, code.instructions.get(position + 1)) => {
                    names.literals.extend(named());
                }
                (LDC, Constant::String(text)) => names.add_text(class.pool.utf8(text).unwrap_or_default()),
                _ => {}
            }
        }
        names.reflects_on_any = reflects_on_any(class, code);
        let fields = class.fields.iter().map(|field| &field.attributes);
        for attributes in [&class.attributes, &method.attributes].into_iter().chain(fields) {
            for annotation in Annotation::all(attributes, &class.pool) {
                names.add_value(&ElementValue::Annotation(annotation));
            }
        }
        names
    }

    fn add_value(&mut self, value: &ElementValue) {
        match value {
            ElementValue::Class(named) => self.literals.extend(descriptor::class_in(named).map(Vec::from)),
            ElementValue::Constant(Constant::Utf8(text)) => self.add_text(text),
            ElementValue::Annotation(inner) => inner.elements.iter().for_each(|(_, value)| self.add_value(value)),
            ElementValue::Array(values) => values.iter().for_each(|value| self.add_value(value)),
            ElementValue::Constant(_) | ElementValue::Enum { .. } => {}
        }
    }

    /// `com.acme.Cart`, also with `#member` after it.
    fn add_text(&mut self, text: &[u8]) {
        let name = text.split(|&byte| byte == b'#').next().unwrap_or(text);
        self.literals.insert(name.iter().map(|&byte| if byte == b'.' { b'/' } else { byte }).collect());
    }
}

fn reflects_on_any(class: &ClassFile, code: &Code) -> bool {
    let (mut looks_up, mut gets_a_class, mut has_literal) = (false, false, false);
    for instruction in &code.instructions {
        let Some(index) = instruction.constant() else { continue };
        has_literal |= instruction.op == LDC && matches!(class.pool.get(index), Constant::Class(_));
        if let Ok(callee) = class.pool.member(index) {
            let is_lookup = MEMBER_LOOKUPS.iter().any(|start| callee.name.starts_with(start.as_bytes()));
            looks_up |= callee.owner == b"java/lang/Class" && is_lookup;
            gets_a_class |= callee.name == b"getClass" || callee.name == b"forName";
        }
    }
    looks_up && (gets_a_class || !has_literal)
}

fn element_of(class_or_array: &[u8]) -> &[u8] {
    if class_or_array.starts_with(b"[") {
        descriptor::class_in(class_or_array).unwrap_or_default()
    } else {
        class_or_array
    }
}

fn lends_name(class: &ClassFile, next: Option<&Instruction>) -> bool {
    let callee = next.filter(|next| next.is_call()).and_then(|call| class.pool.member(call.constant()?).ok());
    callee.is_some_and(|callee| NAME_USERS.iter().any(|name| name.as_bytes() == callee.name))
}

/// The class, and those in which a library that walks over types would meet it: as a supertype, as the argument of
/// one, or as the type of an instance field.
pub(crate) fn holders<'a>(classes: &Normaliser<'a>, class: &'a [u8]) -> FxHashSet<&'a [u8]> {
    let parts: Vec<_> = classes.classes().map(|holder| (holder.name, parts_of(holder))).collect();
    let mut found = FxHashSet::from_iter([class]);
    loop {
        let known = found.len();
        for (holder, parts) in &parts {
            if parts.iter().any(|part| found.contains(part)) {
                found.insert(holder);
            }
        }
        if found.len() == known {
            return found;
        }
    }
}

fn parts_of<'a>(class: &ClassFile<'a>) -> Vec<&'a [u8]> {
    let signature = |attribute: Option<&Attribute<'a>>| class.pool.utf8(Reader::new(attribute?.data).u16().ok()?).ok();
    let fields = class.fields.iter().filter(|field| !field.is(suitescope_classfile::access::STATIC));
    let field_types = fields.map(|field| signature(field.attribute("Signature")).unwrap_or(field.descriptor));
    let types = field_types.chain(signature(class.attribute("Signature")));
    let words = types.flat_map(|types| types.split(|byte| b";<>[+-*:".contains(byte)));
    words.filter_map(|word| word.strip_prefix(b"L")).chain(class.supertypes()).collect()
}
