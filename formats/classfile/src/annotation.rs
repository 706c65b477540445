//! Annotations on classes and members.

use crate::reader::Reader;
use crate::{Attribute, Constant, Error, Pool, Result};

/// Far deeper than any real annotation, and shallow enough for a small native stack.
const MAX_DEPTH: u32 = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Annotation<'a> {
    /// `Lorg/junit/Test;`.
    pub descriptor: &'a [u8],
    /// Whether reflection sees it.
    pub visible: bool,
    pub elements: Vec<(&'a [u8], ElementValue<'a>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ElementValue<'a> {
    /// A number, or a string as [`Constant::Utf8`].
    Constant(Constant<'a>),
    Enum {
        descriptor: &'a [u8],
        name: &'a [u8],
    },
    /// A type's descriptor.
    Class(&'a [u8]),
    Annotation(Annotation<'a>),
    Array(Vec<ElementValue<'a>>),
}

impl<'a> Annotation<'a> {
    /// The annotations among a class's or member's attributes. A malformed table gives none, as the JVM loads it anyway.
    pub fn all(attributes: &[Attribute<'a>], pool: &Pool<'a>) -> Vec<Self> {
        let mut all = Vec::new();
        for attribute in attributes {
            let visible = match attribute.name {
                b"RuntimeVisibleAnnotations" => true,
                b"RuntimeInvisibleAnnotations" => false,
                _ => continue,
            };
            let table = Reader::new(attribute.data).list(|reader| Self::read(reader, pool, visible, 0));
            all.extend(table.unwrap_or_default());
        }
        all
    }

    /// `None` where the annotation leaves it at its default.
    pub fn element(&self, name: &str) -> Option<&ElementValue<'a>> {
        self.elements.iter().find(|(key, _)| *key == name.as_bytes()).map(|(_, value)| value)
    }

    fn read(reader: &mut Reader<'a>, pool: &Pool<'a>, visible: bool, depth: u32) -> Result<Self> {
        let descriptor = pool.utf8(reader.u16()?)?;
        let elements =
            reader.list(|reader| Ok((pool.utf8(reader.u16()?)?, ElementValue::read(reader, pool, visible, depth)?)))?;
        Ok(Self { descriptor, visible, elements })
    }
}

impl<'a> ElementValue<'a> {
    fn read(reader: &mut Reader<'a>, pool: &Pool<'a>, visible: bool, depth: u32) -> Result<Self> {
        if depth > MAX_DEPTH {
            return Err(Error::Malformed("annotations nest too deeply"));
        }
        Ok(match reader.u8()? {
            b'e' => Self::Enum { descriptor: pool.utf8(reader.u16()?)?, name: pool.utf8(reader.u16()?)? },
            b'c' => Self::Class(pool.utf8(reader.u16()?)?),
            b'@' => Self::Annotation(Annotation::read(reader, pool, visible, depth + 1)?),
            b'[' => Self::Array(reader.list(|reader| Self::read(reader, pool, visible, depth + 1))?),
            _ => Self::Constant(pool.get(reader.u16()?)),
        })
    }
}

impl crate::ClassFile<'_> {
    /// Kotlin's compiler marks every class that it writes.
    pub fn is_kotlin(&self) -> bool {
        Annotation::all(&self.attributes, &self.pool).iter().any(|mark| mark.descriptor == b"Lkotlin/Metadata;")
    }
}
