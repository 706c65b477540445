//! A named piece of data on a class, a member or a method's code.

use crate::reader::Reader;
use crate::{Pool, Result};

/// It is decoded only by whoever asks for it, so an unknown one does no harm.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub name: &'a [u8],
    pub name_index: u16,
    pub data: &'a [u8],
    /// Where `data` starts in the bytes that it was read from.
    pub offset: usize,
}

impl<'a> Attribute<'a> {
    /// Reads a count, and that many attributes.
    pub fn read_all(reader: &mut Reader<'a>, pool: &Pool<'a>) -> Result<Vec<Self>> {
        reader.list(|reader| {
            let (name_index, length) = (reader.u16()?, reader.u32()?);
            let offset = reader.position;
            Ok(Self { name: pool.utf8(name_index)?, name_index, data: reader.take(length as usize)?, offset })
        })
    }
}

pub(crate) fn find<'s, 'a>(attributes: &'s [Attribute<'a>], name: &str) -> Option<&'s Attribute<'a>> {
    attributes.iter().find(|attribute| attribute.name == name.as_bytes())
}
