//! Finds files on a class path.

use std::path::PathBuf;

use suitescope_classfile::{Root, RootError};

/// Looks files up as a class loader would: the first root that has one wins.
pub struct ClassPath(Vec<Root>);

impl ClassPath {
    /// As for the JVM, an entry that does not exist, or is no jar, holds nothing.
    pub fn open(paths: &[PathBuf]) -> Result<Self, RootError> {
        Ok(Self(Root::open_all(paths)?))
    }

    /// The class file for a binary name.
    pub fn class(&self, name: &str) -> Option<Vec<u8>> {
        self.find(name).map(|(_, bytes)| bytes)
    }

    /// As [`Self::class`], with the root that holds it. A file that cannot be read is passed over.
    pub fn find(&self, class: &str) -> Option<(&Root, Vec<u8>)> {
        self.copies(&format!("{}.class", class.replace('.', "/"))).find_map(Result::ok)
    }

    /// Each root's copy of a file, in order, read as it is asked for.
    pub(crate) fn copies(&self, file: &str) -> impl Iterator<Item = Result<(&Root, Vec<u8>), RootError>> {
        self.0.iter().filter_map(move |root| Some(root.read(file).transpose()?.map(|bytes| (root, bytes))))
    }
}
