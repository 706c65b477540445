//! Reads the `InnerClasses` attribute: which classes lie within which.

use crate::reader::Reader;
use crate::{ClassFile, access};

/// A row of the `InnerClasses` attribute.
#[derive(Clone, Copy, Debug)]
pub struct Nested<'a> {
    pub name: &'a [u8],
    /// The class that it is a member of; `None` for a local or anonymous one.
    pub outer: Option<&'a [u8]>,
    pub is_static: bool,
}

impl<'a> ClassFile<'a> {
    /// Every nested class that it names, itself included.
    pub fn nested_classes(&self) -> Vec<Nested<'a>> {
        let Some(table) = self.attribute("InnerClasses") else { return Vec::new() };
        let rows = Reader::new(table.data).list(|row| Ok([row.u16()?, row.u16()?, row.u16()?, row.u16()?]));
        let nested = |[name, outer, _simple_name, flags]: [u16; 4]| {
            let (name, outer) = (self.pool.class(name).ok()?, self.pool.class(outer).ok());
            Some(Nested { name, outer, is_static: flags & access::STATIC != 0 })
        };
        rows.unwrap_or_default().into_iter().filter_map(nested).collect()
    }

    /// The members that need an instance of it.
    pub fn inner_classes(&self) -> Vec<&'a [u8]> {
        let is_inner = |nested: &Nested| nested.outer == Some(self.name) && !nested.is_static;
        self.nested_classes().into_iter().filter(is_inner).map(|nested| nested.name).collect()
    }

    /// Whether it is an inner, local or anonymous class.
    pub fn needs_outer_instance(&self) -> bool {
        self.own_row().is_some_and(|own| own.outer.is_none() || !own.is_static)
    }

    /// Whether it is a static nested class that only its outer class can build, as when it tests a view of what the outer
    /// one tests. JUnit 3 and 4 have nothing to pass to a constructor but the test's name.
    pub fn is_built_by_its_outer_class(&self) -> bool {
        let has_constructor = |descriptor: &[u8]| self.method(b"<init>", descriptor).is_some();
        self.own_row().is_some() && !has_constructor(b"()V") && !has_constructor(b"(Ljava/lang/String;)V")
    }

    fn own_row(&self) -> Option<Nested<'a>> {
        self.nested_classes().into_iter().find(|nested| nested.name == self.name)
    }
}
