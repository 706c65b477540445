//! What a run's tests depended on besides its classes.

use serde::{Deserialize, Serialize};

use crate::ModuleIndex;
use crate::read::Access;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// 0 for a project file, which is no module's own.
    pub module: ModuleIndex,
    pub kind: InputKind,
    /// A file's name or a JDK's version; else empty.
    pub name: String,
    /// A [`crate::content_hash`].
    pub hash: [u8; 16],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum InputKind {
    Library,
    Jdk,
    /// JVM options and environment variables.
    JvmSettings,
    /// Tags, engines and suite files.
    Filters,
    /// The names of its entries, in order.
    ClassPath,
    /// A class file of the project that the profile has no methods of.
    UnmeasuredClass,
    Resource,
    /// A file outside the roots, as far as this kind of access sees it.
    File(Access),
}

impl InputKind {
    /// For a file in one of the project's roots that is no measured class.
    pub fn of_file_in_root(name: &str) -> Self {
        if name.ends_with(".class") { Self::UnmeasuredClass } else { Self::Resource }
    }
}
