//! Finds files on a class path.

use std::path::PathBuf;

use suitescope_classfile::{Root, RootError};

const ENGINE_SERVICES: &str = "META-INF/services/org.junit.platform.engine.TestEngine";
/// The packages of the engines that are known to mark their test classes.
const MARKING_ENGINES: [&str; 5] =
    ["org.junit.", "org.spockframework.", "net.jqwik.", "com.tngtech.archunit.", "io.cucumber."];

/// Looks files up as a class loader would.
pub struct ClassPath(Vec<Root>);

impl ClassPath {
    pub fn open(paths: &[PathBuf]) -> Result<Self, RootError> {
        Ok(Self(Root::open_all(paths)?))
    }

    /// The class file for a binary name.
    pub fn class(&self, name: &str) -> Option<Vec<u8>> {
        self.find(name).map(|(_, bytes)| bytes)
    }

    /// Whether it has an engine of the JUnit Platform whose tests may not be marked as `@Testable`.
    pub(crate) fn has_other_engine(&self) -> bool {
        let lists = self.0.iter().filter_map(|root| root.read(ENGINE_SERVICES).ok()?);
        let is_other = |engine: &str| {
            !engine.is_empty()
                && !engine.starts_with('#')
                && !MARKING_ENGINES.iter().any(|known| engine.starts_with(known))
        };
        lists
            .map(|list| String::from_utf8_lossy(&list).into_owned())
            .any(|list| list.lines().map(str::trim).any(is_other))
    }

    pub fn find(&self, class: &str) -> Option<(&Root, Vec<u8>)> {
        let file = format!("{}.class", class.replace('.', "/"));
        self.0.iter().find_map(|root| Some((root, root.read(&file).ok()??)))
    }
}
