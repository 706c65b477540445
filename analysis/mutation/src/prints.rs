//! Fingerprints of code and of declarations, which stay when lines move or the constant pool is laid out anew.

use std::io::Write;

use suitescope_bytecode::normal::annotations_fingerprint;
use suitescope_classfile::{Attribute, ClassFile, Constant, Member, Operand, Reader, access};
use suitescope_profile::content_hash;

use crate::body::Body;

/// Dynamic constants can name each other in a circle.
const MAX_DEPTH: u32 = 8;

pub(crate) fn print(bytes: &[u8]) -> u64 {
    u128::from_be_bytes(content_hash(bytes)) as u64
}

/// A method's code, with every constant spelled out.
pub(crate) fn spelled(body: Body) -> Vec<u8> {
    let mut out = Vec::new();
    for instruction in &body.code.instructions {
        out.push(instruction.op);
        match instruction.operand {
            Operand::None => {}
            Operand::Constant(constant) => spell(body.class, constant, 0, &mut out),
            Operand::Array { class, dimensions } => {
                spell(body.class, class, 0, &mut out);
                out.push(dimensions);
            }
            ref other => drop(write!(out, "{other:?}")),
        }
    }
    for handler in &body.code.handlers {
        out.extend([handler.start, handler.end, handler.target].map(u32::to_be_bytes).as_flattened());
        spell(body.class, handler.catches, 0, &mut out);
    }
    out
}

/// All that reflection and linking can see of a class, less the bodies of lambdas.
pub(crate) fn shape(class: &ClassFile) -> u64 {
    let mut out = class.access.to_be_bytes().to_vec();
    for supertype in class.supertypes() {
        add_text(supertype, &mut out);
    }
    add_attributes(class, &class.attributes, &mut out);
    let is_declared = |member: &&Member| !member.is(access::SYNTHETIC) || !member.is(access::PRIVATE);
    for member in class.fields.iter().chain(&class.methods).filter(is_declared) {
        out.extend(member.access.to_be_bytes());
        add_text(member.name, &mut out);
        add_text(member.descriptor, &mut out);
        add_attributes(class, &member.attributes, &mut out);
    }
    print(&out)
}

fn add_attributes(class: &ClassFile, attributes: &[Attribute], out: &mut Vec<u8>) {
    out.extend(annotations_fingerprint(attributes, &class.pool).unwrap_or_default().to_be_bytes());
    for attribute in attributes.iter().filter(|attribute| matches!(attribute.name, b"ConstantValue" | b"Signature")) {
        spell(class, Reader::new(attribute.data).u16().unwrap_or_default(), 0, out);
    }
}

fn add_text(text: &[u8], out: &mut Vec<u8>) {
    // Modified UTF-8 has no zero byte.
    out.extend(text);
    out.push(0);
}

fn spell(class: &ClassFile, constant: u16, depth: u32, out: &mut Vec<u8>) {
    let (tag, parts) = match class.pool.get(constant) {
        _ if depth > MAX_DEPTH => return,
        Constant::Utf8(text) => return add_text(text, out),
        Constant::Class(name) => (b'C', vec![name]),
        Constant::String(text) => (b'S', vec![text]),
        Constant::MethodType(descriptor) => (b'T', vec![descriptor]),
        Constant::MethodHandle { kind, member } => (kind, vec![member]),
        Constant::NameAndType { name, descriptor } => (b'N', vec![name, descriptor]),
        Constant::Field { class, name_and_type } | Constant::Method { class, name_and_type, .. } => {
            (b'M', vec![class, name_and_type])
        }
        Constant::Dynamic { bootstrap, name_and_type } => {
            let arguments = class.bootstraps.get(usize::from(bootstrap)).into_iter().flatten().copied();
            (b'D', arguments.chain([name_and_type]).collect())
        }
        number => return drop(write!(out, "{number:?}")),
    };
    out.push(tag);
    parts.into_iter().for_each(|part| spell(class, part, depth + 1, out));
}
