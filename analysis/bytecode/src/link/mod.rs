//! Finds the test code that cannot link against another version of the program, and stubs it out.
//!
//! Tests were compiled on their *home* class path, and are to run on an *away* one. Only what links at home and not
//! away counts, so an optional library that both lack changes nothing.

mod check;
mod flow;
mod jdk;
mod resolver;
mod stub;

use rustc_hash::FxHashMap;

pub use jdk::JdkClasses;
pub use resolver::{Resolver, Resolver as ClassPath};

use check::Linker;
use suitescope_classfile::{ClassFile, Result, binary_name, text};

/// The package under which empty classes stand in for missing ones. Reflection can then list a method that names a
/// missing class, while `Class.forName` still fails to find it.
const STAND_INS: &str = "suitescope/missing/";

/// A patched descriptor with the missing classes under their own names again.
pub fn as_compiled(descriptor: &str) -> String {
    descriptor.replace(STAND_INS, "")
}

/// What was stubbed, and why.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stubs {
    /// Classes that cannot link as a whole, by binary name.
    classes: FxHashMap<String, String>,
    /// By the class's binary name, then the method's name and descriptor as compiled.
    methods: FxHashMap<String, FxHashMap<String, String>>,
}

impl Stubs {
    /// Why this class cannot link as a whole.
    pub fn class(&self, class: &str) -> Option<&str> {
        self.classes.get(class).map(String::as_str)
    }

    /// Why this method cannot link. The descriptor may be the compiled one or the patched one.
    pub fn method(&self, class: &str, name: &str, descriptor: &str) -> Option<&str> {
        let own = || self.methods.get(class)?.get(&format!("{name}{}", as_compiled(descriptor)));
        self.class(class).or_else(|| own().map(String::as_str))
    }

    pub fn is_empty(&self) -> bool {
        self.classes.is_empty() && self.methods.is_empty()
    }
}

/// Class files to put ahead of the tests on the away class path.
#[derive(Debug, Default)]
pub struct Patch {
    /// By internal name.
    pub files: FxHashMap<String, Vec<u8>>,
    pub stubs: Stubs,
}

/// Patches those of the test classes that need it. A class file that cannot be read is left to the JVM.
pub fn patch(home: &Resolver, away: &Resolver, test_classes: &[Vec<u8>]) -> Patch {
    let classes: Vec<_> = test_classes.iter().filter_map(|bytes| ClassFile::parse(bytes).ok()).collect();
    let linker = Linker::new(home, away, &classes);
    let mut patch = Patch::default();
    for class in &classes {
        let _ = patch.add(&linker, class);
    }
    patch
}

impl Patch {
    fn add(&mut self, linker: &Linker, class: &ClassFile) -> Result<()> {
        let missing = linker.missing_in(class);
        let broken = linker.broken(class.name);
        let reasons = match &broken {
            Some(reason) => vec![Some(reason.clone()); class.methods.len()],
            None => linker.methods(class)?,
        };
        if missing.is_empty() && broken.is_none() && reasons.iter().all(Option::is_none) {
            return Ok(());
        }
        let patched = stub::rewrite(class, &missing, broken.is_some(), &reasons)?;
        self.files.insert(text(class.name).into(), patched);
        for name in missing {
            let name = [STAND_INS.as_bytes(), name].concat();
            self.files.insert(text(&name).into(), stub::empty_class(&name));
        }
        if let Some(reason) = broken {
            self.stubs.classes.insert(binary_name(class.name), reason);
            return Ok(());
        }
        for (method, reason) in class.methods.iter().zip(reasons) {
            if let Some(reason) = reason {
                let signature = format!("{}{}", text(method.name), text(method.descriptor));
                self.stubs.methods.entry(binary_name(class.name)).or_default().insert(signature, reason);
            }
        }
        Ok(())
    }
}
