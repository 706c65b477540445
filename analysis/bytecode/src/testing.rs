//! A specimen's classes in memory, for this crate's tests.

use suitescope_classfile::{ClassFile, binary_name};
use suitescope_specimens::{Class, Compiled};

use crate::normal::Normaliser;

pub struct Loaded(Vec<Class>);

impl Loaded {
    pub fn of(compiled: &Compiled) -> Self {
        Self(compiled.classes())
    }

    /// By internal name.
    pub fn bytes(&self, name: &[u8]) -> Option<&[u8]> {
        let name = binary_name(name);
        self.0.iter().find(|class| class.name == name).map(|class| &class.bytes[..])
    }

    #[track_caller]
    pub fn parse(&self, name: &str) -> ClassFile<'_> {
        ClassFile::parse(self.bytes(name.as_bytes()).expect("the specimen has this class")).unwrap()
    }

    pub fn normaliser(&self) -> Normaliser<'_> {
        Normaliser::new(self.0.iter().map(|class| &class.bytes[..]))
    }
}
