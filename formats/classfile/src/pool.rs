//! The constant pool.

use crate::reader::Reader;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant<'a> {
    /// Index 0, and the slot after a long or a double.
    Unused,
    Utf8(&'a [u8]),
    Integer(i32),
    /// The number's bits.
    Float(u32),
    Long(i64),
    /// The number's bits.
    Double(u64),
    Class(u16),
    String(u16),
    Field {
        class: u16,
        name_and_type: u16,
    },
    Method {
        class: u16,
        name_and_type: u16,
        interface: bool,
    },
    NameAndType {
        name: u16,
        descriptor: u16,
    },
    MethodHandle {
        kind: u8,
        member: u16,
    },
    MethodType(u16),
    /// A dynamic constant or call site.
    Dynamic {
        bootstrap: u16,
        name_and_type: u16,
    },
    ModuleOrPackage(u16),
}

/// A field or method, as an instruction names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberRef<'a> {
    pub owner: &'a [u8],
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
}

#[derive(Clone, Debug)]
pub struct Pool<'a> {
    pub constants: Vec<Constant<'a>>,
}

const WRONG_KIND: Error = Error::Malformed("a constant has the wrong kind");

impl<'a> Pool<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let count = usize::from(reader.u16()?);
        let mut constants = Vec::with_capacity(count.min(reader.remaining()));
        constants.push(Constant::Unused);
        while constants.len() < count {
            let constant = read_constant(reader)?;
            constants.push(constant);
            if matches!(constant, Constant::Long(_) | Constant::Double(_)) {
                constants.push(Constant::Unused);
            }
        }
        Ok(Self { constants })
    }

    pub fn get(&self, index: u16) -> Constant<'a> {
        self.constants.get(usize::from(index)).copied().unwrap_or(Constant::Unused)
    }

    pub fn utf8(&self, index: u16) -> Result<&'a [u8]> {
        if let Constant::Utf8(bytes) = self.get(index) { Ok(bytes) } else { Err(WRONG_KIND) }
    }

    /// The internal name of a class, or the descriptor of an array type.
    pub fn class(&self, index: u16) -> Result<&'a [u8]> {
        if let Constant::Class(name) = self.get(index) { self.utf8(name) } else { Err(WRONG_KIND) }
    }

    pub fn name_and_type(&self, index: u16) -> Result<(&'a [u8], &'a [u8])> {
        let Constant::NameAndType { name, descriptor } = self.get(index) else { return Err(WRONG_KIND) };
        Ok((self.utf8(name)?, self.utf8(descriptor)?))
    }

    /// A field or a method. A dynamic call site has an empty owner.
    pub fn member(&self, index: u16) -> Result<MemberRef<'a>> {
        let (owner, name_and_type) = match self.get(index) {
            Constant::Field { class, name_and_type } | Constant::Method { class, name_and_type, .. } => {
                (self.class(class)?, name_and_type)
            }
            Constant::Dynamic { name_and_type, .. } => (&[][..], name_and_type),
            _ => return Err(WRONG_KIND),
        };
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(MemberRef { owner, name, descriptor })
    }

    /// How many stack slots loading this constant takes.
    pub fn slots(&self, index: u16) -> u32 {
        match self.get(index) {
            Constant::Long(_) | Constant::Double(_) => 2,
            _ => self.member(index).map_or(1, |dynamic| crate::descriptor::slots(dynamic.descriptor)),
        }
    }

    /// The member behind a method handle.
    pub fn handle(&self, index: u16) -> Result<MemberRef<'a>> {
        if let Constant::MethodHandle { member, .. } = self.get(index) { self.member(member) } else { Err(WRONG_KIND) }
    }
}

pub(crate) fn read_constant<'a>(reader: &mut Reader<'a>) -> Result<Constant<'a>> {
    Ok(match reader.u8()? {
        1 => {
            let length = reader.u16()?;
            Constant::Utf8(reader.take(length.into())?)
        }
        3 => Constant::Integer(reader.u32()? as i32),
        4 => Constant::Float(reader.u32()?),
        5 => Constant::Long(reader.u64()? as i64),
        6 => Constant::Double(reader.u64()?),
        7 => Constant::Class(reader.u16()?),
        8 => Constant::String(reader.u16()?),
        9 => Constant::Field { class: reader.u16()?, name_and_type: reader.u16()? },
        tag @ (10 | 11) => {
            Constant::Method { class: reader.u16()?, name_and_type: reader.u16()?, interface: tag == 11 }
        }
        12 => Constant::NameAndType { name: reader.u16()?, descriptor: reader.u16()? },
        15 => Constant::MethodHandle { kind: reader.u8()?, member: reader.u16()? },
        16 => Constant::MethodType(reader.u16()?),
        17 | 18 => Constant::Dynamic { bootstrap: reader.u16()?, name_and_type: reader.u16()? },
        19 | 20 => Constant::ModuleOrPackage(reader.u16()?),
        _ => return Err(Error::Malformed("a constant has an unknown tag")),
    })
}
