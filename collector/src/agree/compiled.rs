//! What the class files say about the names that a build tool reports.

use rustc_hash::FxHashMap;
use suitescope_bytecode::discover::class_run_as;
use suitescope_bytecode::hierarchy;
use suitescope_classfile::{binary_name, internal_name, text};
use suitescope_profile::{Class, Role};

pub(super) trait Compiled {
    /// For the run name of an inherited inner class, the name of its class file.
    fn declared_as(&self, run_name: &str) -> Option<String>;

    /// Whether this is a test class that declares or inherits such a method.
    fn has_method(&self, class: &str, method: &str) -> bool;
}

/// The bytes of each test class, by binary name.
pub(super) struct TestClasses<'p>(FxHashMap<&'p str, &'p [u8]>);

impl<'p> TestClasses<'p> {
    pub fn of(classes: &'p [Class]) -> Self {
        let tests = classes.iter().filter(|class| class.role == Role::Test);
        Self(tests.map(|class| (class.name.as_str(), class.bytes.as_slice())).collect())
    }

    fn lookup(&self) -> impl Fn(&[u8]) -> Option<&'p [u8]> {
        |name| self.0.get(binary_name(name).as_str()).copied()
    }
}

impl Compiled for TestClasses<'_> {
    fn declared_as(&self, run_name: &str) -> Option<String> {
        if self.0.contains_key(run_name) {
            return None;
        }
        class_run_as(&internal_name(run_name), &self.lookup()).map(|class| binary_name(class.name))
    }

    fn has_method(&self, class: &str, method: &str) -> bool {
        let Some(class) = class_run_as(&internal_name(class), &self.lookup()) else { return false };
        let declarers = hierarchy(&class, &self.lookup());
        declarers.iter().flat_map(|declarer| &declarer.methods).any(|member| text(member.name) == method)
    }
}
