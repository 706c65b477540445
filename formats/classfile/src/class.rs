//! A class file's outline: its names, members and attributes, borrowed from its bytes.

use std::ops::Range;

use crate::attribute::{Attribute, find};
use crate::reader::Reader;
use crate::{Code, Constant, Error, MemberRef, Pool, Result, binary_name, descriptor, text};

/// The flags of classes and members.
pub mod access {
    pub const PUBLIC: u16 = 0x0001;
    pub const PRIVATE: u16 = 0x0002;
    pub const PROTECTED: u16 = 0x0004;
    pub const STATIC: u16 = 0x0008;
    pub const FINAL: u16 = 0x0010;
    pub const BRIDGE: u16 = 0x0040;
    pub const INTERFACE: u16 = 0x0200;
    pub const ABSTRACT: u16 = 0x0400;
    pub const SYNTHETIC: u16 = 0x1000;
    pub const ANNOTATION: u16 = 0x2000;
    pub const MODULE: u16 = 0x8000;
}

/// Code is decoded only on demand, by [`Self::code`].
#[derive(Clone, Debug)]
pub struct ClassFile<'a> {
    pub bytes: &'a [u8],
    pub major: u16,
    pub pool: Pool<'a>,
    /// The offset just past the constant pool.
    pub pool_end: usize,
    pub access: u16,
    /// The internal name: `com/acme/Cart`.
    pub name: &'a [u8],
    pub superclass: Option<&'a [u8]>,
    pub interfaces: Vec<&'a [u8]>,
    pub fields: Vec<Member<'a>>,
    pub methods: Vec<Member<'a>>,
    pub attributes: Vec<Attribute<'a>>,
    /// Each bootstrap method's handle, followed by its arguments, as constants.
    pub bootstraps: Vec<Vec<u16>>,
}

/// A field or a method.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    pub access: u16,
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
    pub attributes: Vec<Attribute<'a>>,
    /// Where it lies in the class file.
    pub span: Range<usize>,
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        if reader.u32()? != 0xCAFE_BABE {
            return Err(Error::Malformed("it does not start with 0xCAFEBABE"));
        }
        let (_minor, major) = (reader.u16()?, reader.u16()?);
        let pool = Pool::read(&mut reader)?;
        let pool_end = reader.position;
        let flags = reader.u16()?;
        let name = pool.class(reader.u16()?)?;
        let superclass = pool.class(reader.u16()?).ok();
        let interfaces = reader.list(|reader| pool.class(reader.u16()?))?;
        let fields = reader.list(|reader| Member::read(reader, &pool))?;
        let methods = reader.list(|reader| Member::read(reader, &pool))?;
        let attributes = Attribute::read_all(&mut reader, &pool)?;
        let bootstraps = match find(&attributes, "BootstrapMethods") {
            Some(table) => Reader::new(table.data).list(read_bootstrap)?,
            None => Vec::new(),
        };
        let access = with_synthetic(flags, &attributes);
        Ok(Self {
            bytes,
            major,
            pool,
            pool_end,
            access,
            name,
            superclass,
            interfaces,
            fields,
            methods,
            attributes,
            bootstraps,
        })
    }

    /// Whether any of these [`access`] flags is set.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        find(&self.attributes, name)
    }

    pub fn method(&self, name: &[u8], descriptor: &[u8]) -> Option<&Member<'a>> {
        self.methods.iter().find(|method| method.name == name && method.descriptor == descriptor)
    }

    /// The superclass, then the interfaces.
    pub fn supertypes(&self) -> impl Iterator<Item = &'a [u8]> {
        self.superclass.into_iter().chain(self.interfaces.iter().copied())
    }

    /// Decodes a method's code; `None` if it is abstract or native.
    pub fn code(&self, method: &Member<'a>) -> Result<Option<Code<'a>>> {
        method.attribute("Code").map(|code| Code::parse(code.data, &self.pool)).transpose()
    }

    /// `com.acme.Cart#add(com.acme.Item,int[])`.
    pub fn method_id(&self, method: &Member) -> String {
        format!("{}#{}({})", binary_name(self.name), text(method.name), descriptor::parameter_list(method.descriptor))
    }

    /// `com/acme/Cart.java`. Without debug information, the file that the outermost class is named after.
    pub fn source_path(&self) -> String {
        let name = text(self.name);
        let (package, simple) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let declared = self.attribute("SourceFile").and_then(|a| self.pool.utf8(Reader::new(a.data).u16().ok()?).ok());
        match declared.map(text) {
            Some(file) => format!("{package}{}", file.rsplit(['/', '\\']).next().unwrap_or_default()),
            None => format!("{package}{}.java", simple.split('$').next().unwrap_or(simple)),
        }
    }

    /// The members whose handles an `invokedynamic` passes to its bootstrap method: a lambda's body, for one.
    pub fn handles_of(&self, call_site: u16) -> impl Iterator<Item = MemberRef<'a>> {
        let constants = match self.pool.get(call_site) {
            Constant::Dynamic { bootstrap, .. } => self.bootstraps.get(usize::from(bootstrap)),
            _ => None,
        };
        constants.into_iter().flatten().skip(1).filter_map(|&argument| self.pool.handle(argument).ok())
    }
}

impl<'a> Member<'a> {
    fn read(reader: &mut Reader<'a>, pool: &Pool<'a>) -> Result<Self> {
        let start = reader.position;
        let (flags, name, descriptor) = (reader.u16()?, pool.utf8(reader.u16()?)?, pool.utf8(reader.u16()?)?);
        let attributes = Attribute::read_all(reader, pool)?;
        let access = with_synthetic(flags, &attributes);
        Ok(Self { access, name, descriptor, attributes, span: start..reader.position })
    }

    /// Whether any of these [`access`] flags is set.
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        find(&self.attributes, name)
    }
}

fn read_bootstrap(reader: &mut Reader) -> Result<Vec<u16>> {
    let handle = reader.u16()?;
    let arguments = reader.list(Reader::u16)?;
    Ok([vec![handle], arguments].concat())
}

/// Before Java 5 an attribute stood for the flag.
fn with_synthetic(flags: u16, attributes: &[Attribute]) -> u16 {
    if find(attributes, "Synthetic").is_some() { flags | access::SYNTHETIC } else { flags }
}
