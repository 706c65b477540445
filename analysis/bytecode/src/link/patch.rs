//! Collects the patched class files for a set of test classes, with the reason for each stub.

use rustc_hash::FxHashMap;
use suitescope_classfile::{ClassFile, Result, binary_name, text};

use super::check::Linker;
use super::names::{as_compiled, stand_in_for};
use super::resolver::Resolver;
use super::stub;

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
        if let Some(reason) = self.class(class) {
            return Some(reason);
        }
        self.methods.get(class)?.get(&format!("{name}{}", as_compiled(descriptor))).map(String::as_str)
    }

    /// Whether everything links.
    pub fn is_empty(&self) -> bool {
        self.classes.is_empty() && self.methods.is_empty()
    }
}

/// Class files to put ahead of the tests on the other class path.
#[derive(Debug, Default)]
pub struct Patch {
    /// By internal name.
    pub files: FxHashMap<String, Vec<u8>>,
    pub stubs: Stubs,
}

/// Patches those of the test classes that need it. A class file that cannot be read is left to the JVM.
pub fn patch(own: &Resolver, other: &Resolver, test_classes: &[Vec<u8>]) -> Patch {
    let classes: Vec<_> = test_classes.iter().filter_map(|bytes| ClassFile::parse(bytes).ok()).collect();
    let linker = Linker::new(own, other, &classes);
    let mut patch = Patch::default();
    for class in &classes {
        // An error adds nothing, so the JVM gets that class as it is.
        let _ = patch.add(&linker, class);
    }
    patch
}

impl Patch {
    fn add(&mut self, linker: &Linker, class: &ClassFile) -> Result<()> {
        let missing = linker.missing_in(class);
        let class_problem = linker.class_problem(class.name);
        let reasons = match &class_problem {
            Some(reason) => vec![Some(reason.clone()); class.methods.len()],
            None => linker.method_problems(class)?,
        };
        if missing.is_empty() && class_problem.is_none() && reasons.iter().all(Option::is_none) {
            return Ok(());
        }
        let patched = stub::rewrite(class, &missing, class_problem.is_some(), &reasons)?;
        self.files.insert(text(class.name).into(), patched);
        for stand_in in missing.into_iter().map(stand_in_for) {
            self.files.insert(text(&stand_in).into(), stub::empty_class(&stand_in));
        }
        if let Some(reason) = class_problem {
            self.stubs.classes.insert(binary_name(class.name), reason);
            return Ok(());
        }
        for (method, reason) in class.methods.iter().zip(reasons) {
            let Some(reason) = reason else { continue };
            let signature = format!("{}{}", text(method.name), text(method.descriptor));
            self.stubs.methods.entry(binary_name(class.name)).or_default().insert(signature, reason);
        }
        Ok(())
    }
}
