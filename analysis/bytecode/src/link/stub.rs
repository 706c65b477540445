//! Writes a test class again with stand-ins for its missing types, and with code that throws in place of some methods.

use rustc_hash::FxHashSet;
use suitescope_classfile::op::{ATHROW, DUP, INVOKESPECIAL, LDC_W, NEW};
use suitescope_classfile::{Attribute, ClassFile, Constant, Error, Member, Reader, Result, descriptor};

use super::names::{OBJECT, STAND_INS, classes_in, stand_in_for};

const THROWN: &[u8] = b"java/lang/IncompatibleClassChangeError";

// The tags of constants.
const UTF8: u8 = 1;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const METHOD: u8 = 10;
const NAME_AND_TYPE: u8 = 12;

/// Constants to append to a pool.
struct Appended {
    bytes: Vec<u8>,
    /// The next index.
    count: usize,
}

impl Appended {
    /// Gives its index.
    fn add(&mut self, tag: u8, parts: &[&[u8]]) -> Result<[u8; 2]> {
        self.bytes.push(tag);
        self.bytes.extend(parts.concat());
        self.count += 1;
        // The count must fit too.
        short(self.count)?;
        short(self.count - 1)
    }

    fn utf8(&mut self, string: &[u8]) -> Result<[u8; 2]> {
        self.add(UTF8, &[&short(string.len())?, string])
    }

    fn class(&mut self, name: &[u8]) -> Result<[u8; 2]> {
        let name = self.utf8(name)?;
        self.add(CLASS, &[&name])
    }
}

fn short(value: usize) -> Result<[u8; 2]> {
    u16::try_from(value).map(u16::to_be_bytes).map_err(|_| Error::PoolFull)
}

/// `reasons` has an entry for each method, and one that has a reason is stubbed. A `hollow` class loses its supertypes.
pub(super) fn rewrite(
    class: &ClassFile,
    missing: &FxHashSet<&[u8]>,
    hollow: bool,
    reasons: &[Option<String>],
) -> Result<Vec<u8>> {
    let mut added = Appended { bytes: Vec::new(), count: class.pool.constants.len() };
    let pool = renamed_pool(class, missing, &mut added)?;
    // After the pool come the flags, the class, its superclass, and the list of its interfaces.
    let fields_start = class.pool_end + 8 + 2 * class.interfaces.len();
    let mut rest = class.bytes[class.pool_end..fields_start].to_vec();
    if hollow {
        rest = [&rest[..4], &added.class(OBJECT)?, &[0, 0]].concat();
    }
    let thrown = added.class(THROWN)?;
    let signature = [added.utf8(b"<init>")?, added.utf8(b"(Ljava/lang/String;)V")?].concat();
    let signature = added.add(NAME_AND_TYPE, &[&signature])?;
    let constructor = added.add(METHOD, &[&thrown, &signature])?;

    let mut copied = fields_start;
    for (method, reason) in class.methods.iter().zip(reasons) {
        let (Some(reason), Some(code)) = (reason, method.attribute("Code")) else { continue };
        let message = added.utf8(&simd_cesu8::mutf8::encode(reason))?;
        let message = added.add(STRING, &[&message])?;
        let body = [&[NEW][..], &thrown, &[DUP, LDC_W], &message, &[INVOKESPECIAL], &constructor, &[ATHROW]].concat();
        // The attribute's length stands in the four bytes before its data.
        rest.extend(&class.bytes[copied..code.offset - 4]);
        rest.extend(code_attribute(method, &body)?);
        copied = end_of(code);
    }
    rest.extend(&class.bytes[copied..]);
    Ok([&class.bytes[..8], &short(added.count)?, &pool, &added.bytes, &rest].concat())
}

fn end_of(attribute: &Attribute) -> usize {
    attribute.offset + attribute.data.len()
}

/// The length and contents of a `Code` attribute with no handlers and no attributes.
fn code_attribute(method: &Member, body: &[u8]) -> Result<Vec<u8>> {
    let locals = 1 + descriptor::parameters(method.descriptor).map(descriptor::slots).sum::<u32>();
    // The error twice, and its message.
    let max_stack = short(3)?;
    let length = (body.len() as u32).to_be_bytes();
    let contents = [&max_stack[..], &short(locals as usize)?, &length, body, &[0; 4]].concat();
    Ok([&(contents.len() as u32).to_be_bytes()[..], &contents].concat())
}

/// The pool's bytes, with every missing class renamed to its stand-in.
fn renamed_pool(class: &ClassFile, missing: &FxHashSet<&[u8]>, added: &mut Appended) -> Result<Vec<u8>> {
    let mut reader = Reader::new(&class.bytes[10..class.pool_end]);
    let mut pool = Vec::with_capacity(class.pool_end);
    for constant in &class.pool.constants {
        let length = match constant {
            Constant::Unused => 0,
            Constant::Utf8(string) => 3 + string.len(),
            Constant::Class(_) | Constant::String(_) | Constant::MethodType(_) | Constant::ModuleOrPackage(_) => 3,
            Constant::MethodHandle { .. } => 4,
            Constant::Long(_) | Constant::Double(_) => 9,
            _ => 5,
        };
        let original = reader.take(length)?;
        match *constant {
            Constant::Utf8(string) => {
                let renamed = renamed_descriptor(string, missing);
                pool.extend([&[UTF8][..], &short(renamed.len())?, &renamed].concat());
            }
            // The name gets a constant of its own, since a string literal may share the old one.
            Constant::Class(name) if missing.contains(class.pool.utf8(name)?) => {
                pool.push(CLASS);
                pool.extend(added.utf8(&stand_in_for(class.pool.utf8(name)?))?);
            }
            _ => pool.extend(original),
        }
    }
    Ok(pool)
}

fn renamed_descriptor(descriptor: &[u8], missing: &FxHashSet<&[u8]>) -> Vec<u8> {
    let mut renamed = Vec::with_capacity(descriptor.len());
    let mut copied = 0;
    for name in classes_in(descriptor).filter(|name| missing.contains(name)) {
        let start = name.as_ptr().addr() - descriptor.as_ptr().addr();
        renamed.extend(&descriptor[copied..start]);
        renamed.extend(STAND_INS.as_bytes());
        copied = start;
    }
    renamed.extend(&descriptor[copied..]);
    renamed
}

/// A public class of Java 5 with no members.
pub(super) fn empty_class(name: &[u8]) -> Vec<u8> {
    let mut pool = Appended { bytes: Vec::new(), count: 1 };
    let [own, superclass] = [name, OBJECT].map(|name| pool.class(name).unwrap_or_default());
    let header = [0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 49, 0, pool.count as u8];
    let (public_and_super, four_empty_lists) = ([0, 0x21], [0; 8]);
    [&header[..], &pool.bytes, &public_and_super, &own, &superclass, &four_empty_lists].concat()
}
