//! Edits a class by copying its bytes: constants are appended, and only changed `Code` attributes are written anew.

mod asm;
mod frames;
mod infer;
mod layout;
mod method;
mod splice;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use asm::Asm;
use rustc_hash::FxHashMap;
pub use splice::{Join, Skip, Splice};

use crate::reader::Reader;
use crate::{ClassFile, Constant, Error, MemberRef, Result};

const UTF8: u8 = 1;
const INTEGER: u8 = 3;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const FIELD: u8 = 9;
const METHOD: u8 = 10;
const NAME_AND_TYPE: u8 = 12;

/// The methods that are named after a kind of constant append one, once, and return its index.
pub struct ClassEditor<'c, 'a> {
    class: &'c ClassFile<'a>,
    /// Each appended constant's bytes, and its index.
    appended: FxHashMap<Vec<u8>, u16>,
    pool_tail: Vec<u8>,
    /// New contents of `Code` attributes, by the method's position.
    code: Vec<Option<Vec<u8>>>,
}

impl<'c, 'a> ClassEditor<'c, 'a> {
    pub fn new(class: &'c ClassFile<'a>) -> Self {
        Self { class, appended: FxHashMap::default(), pool_tail: Vec::new(), code: vec![None; class.methods.len()] }
    }

    pub fn utf8(&mut self, text: &[u8]) -> Result<u16> {
        let length = u16::try_from(text.len()).map_err(|_| Error::PoolFull)?;
        self.append([&[UTF8][..], &length.to_be_bytes(), text].concat())
    }

    pub fn integer(&mut self, value: i32) -> Result<u16> {
        self.append([&[INTEGER][..], &value.to_be_bytes()].concat())
    }

    pub fn class(&mut self, name: &[u8]) -> Result<u16> {
        let name = self.utf8(name)?;
        self.compose(CLASS, &[name])
    }

    pub fn string(&mut self, text: &[u8]) -> Result<u16> {
        let text = self.utf8(text)?;
        self.compose(STRING, &[text])
    }

    pub fn field(&mut self, field: MemberRef) -> Result<u16> {
        self.member(FIELD, field)
    }

    /// A reference to a method of a class, not of an interface.
    pub fn method(&mut self, method: MemberRef) -> Result<u16> {
        self.member(METHOD, method)
    }

    /// Sets the whole contents of the `Code` attribute of the method at this position.
    pub fn replace_code(&mut self, method: usize, contents: Vec<u8>) {
        self.code[method] = Some(contents);
    }

    /// The edited class; `None` if no code was replaced.
    pub fn finish(self) -> Option<Vec<u8>> {
        let class = self.class;
        let growth = self.code.iter().flatten().map(Vec::len).reduce(|sum, length| sum + length)?;
        let mut out = Vec::with_capacity(class.bytes.len() + self.pool_tail.len() + growth);
        // The magic number and the version come before the count of constants.
        out.extend(&class.bytes[..8]);
        out.extend(((class.pool.constants.len() + self.appended.len()) as u16).to_be_bytes());
        out.extend(&class.bytes[10..class.pool_end]);
        out.extend(&self.pool_tail);
        let mut copied = class.pool_end;
        for (method, contents) in class.methods.iter().zip(&self.code) {
            if let (Some(old), Some(new)) = (method.attribute("Code"), contents) {
                // The four bytes before the contents are their length.
                out.extend(&class.bytes[copied..old.offset - 4]);
                out.extend((new.len() as u32).to_be_bytes());
                out.extend(new);
                copied = old.offset + old.data.len();
            }
        }
        out.extend(&class.bytes[copied..]);
        Some(out)
    }

    fn member(&mut self, tag: u8, member: MemberRef) -> Result<u16> {
        let signature = [self.utf8(member.name)?, self.utf8(member.descriptor)?];
        let parts = [self.class(member.owner)?, self.compose(NAME_AND_TYPE, &signature)?];
        self.compose(tag, &parts)
    }

    fn compose(&mut self, tag: u8, parts: &[u16]) -> Result<u16> {
        self.append([tag].into_iter().chain(parts.iter().flat_map(|part| part.to_be_bytes())).collect())
    }

    fn append(&mut self, constant: Vec<u8>) -> Result<u16> {
        if let Some(&index) = self.appended.get(&constant) {
            return Ok(index);
        }
        let next = self.class.pool.constants.len() + self.appended.len();
        let index = u16::try_from(next).ok().filter(|&index| index < u16::MAX).ok_or(Error::PoolFull)?;
        self.pool_tail.extend(&constant);
        self.appended.insert(constant, index);
        Ok(index)
    }
}

/// Rewrites every name, descriptor and string constant of a class.
pub fn rename(class: &ClassFile, new_text: impl Fn(&[u8]) -> Cow<[u8]>) -> Result<Vec<u8>> {
    let mut reader = Reader::new(class.bytes);
    let mut out = reader.take(10)?.to_vec();
    while reader.position < class.pool_end {
        let start = reader.position;
        if let Constant::Utf8(old) = crate::pool::read_constant(&mut reader)? {
            let new = new_text(old);
            out.push(UTF8);
            out.extend(u16::try_from(new.len()).map_err(|_| Error::PoolFull)?.to_be_bytes());
            out.extend(new.iter());
        } else {
            out.extend(&class.bytes[start..reader.position]);
        }
    }
    out.extend(&class.bytes[class.pool_end..]);
    Ok(out)
}
