//! Hashes the annotations that reflection sees on a class or a member, its parameters' and its default value included.

use suitescope_classfile::{Attribute, Constant, Error, Pool, Reader, Result};

use super::hash::fingerprint;

/// Far deeper than any real annotation, and shallow enough for the stack.
const MAX_DEPTH: u32 = 32;

/// `None` where there are none.
pub fn annotations_fingerprint(attributes: &[Attribute], pool: &Pool) -> Option<u64> {
    let mut walker = Walker { pool, seen: Vec::new() };
    for attribute in attributes {
        let reader = &mut Reader::new(attribute.data);
        // What a malformed table holds before its fault still counts.
        let _ = match attribute.name {
            b"RuntimeVisibleAnnotations" => walker.table(reader),
            b"RuntimeVisibleParameterAnnotations" => walker.parameter_tables(reader),
            b"AnnotationDefault" => walker.value(reader, 0),
            _ => Ok(()),
        };
    }
    (!walker.seen.is_empty()).then(|| fingerprint(&walker.seen))
}

/// A member's or class's table of type annotations, with constants in place of their indexes.
pub fn type_annotations<'a>(attribute: &Attribute<'a>, pool: &Pool<'a>) -> Result<Vec<Constant<'a>>> {
    let (mut walker, reader) = (Walker { pool, seen: Vec::new() }, &mut Reader::new(attribute.data));
    for _ in 0..reader.u16()? {
        walker.seen.push(Constant::Utf8(type_position(reader, attribute.data)?));
        walker.annotation(reader, 0)?;
    }
    Ok(walker.seen)
}

/// The bytes that say which type, and which part of it, an annotation is on (JVMS 4.7.20).
fn type_position<'a>(reader: &mut Reader, data: &'a [u8]) -> Result<&'a [u8]> {
    let start = reader.position;
    let target_length = match reader.u8()? {
        0x13..=0x15 => 0,
        0x00 | 0x01 | 0x16 => 1,
        _ => 2,
    };
    reader.take(target_length)?;
    let path_length = reader.u8()?;
    reader.take(2 * usize::from(path_length))?;
    Ok(&data[start..reader.position])
}

struct Walker<'p, 'a> {
    pool: &'p Pool<'a>,
    /// Every constant that was named, with an unused one at the end of each list.
    seen: Vec<Constant<'a>>,
}

impl Walker<'_, '_> {
    fn constant(&mut self, reader: &mut Reader) -> Result<()> {
        self.seen.push(self.pool.get(reader.u16()?));
        Ok(())
    }

    fn list(&mut self, reader: &mut Reader, item: impl Fn(&mut Self, &mut Reader) -> Result<()>) -> Result<()> {
        reader.list(|reader| item(self, reader))?;
        self.seen.push(Constant::Unused);
        Ok(())
    }

    fn parameter_tables(&mut self, reader: &mut Reader) -> Result<()> {
        for _ in 0..reader.u8()? {
            self.table(reader)?;
        }
        Ok(())
    }

    fn table(&mut self, reader: &mut Reader) -> Result<()> {
        self.list(reader, |walker, reader| walker.annotation(reader, 0))
    }

    fn annotation(&mut self, reader: &mut Reader, depth: u32) -> Result<()> {
        self.constant(reader)?;
        self.list(reader, |walker, reader| walker.constant(reader).and_then(|()| walker.value(reader, depth + 1)))
    }

    fn value(&mut self, reader: &mut Reader, depth: u32) -> Result<()> {
        match reader.u8()? {
            _ if depth > MAX_DEPTH => Err(Error::Malformed("annotations nest too deeply")),
            b'e' => self.constant(reader).and_then(|()| self.constant(reader)),
            b'@' => self.annotation(reader, depth),
            b'[' => self.list(reader, |walker, reader| walker.value(reader, depth + 1)),
            _ => self.constant(reader),
        }
    }
}
