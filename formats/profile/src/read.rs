//! The project's files that tests opened or looked for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Read {
    pub target: Target,
    pub access: Access,
}

/// Names hold `/` between folders, and none at the end. They are the same wherever the project lies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Target {
    /// A resource, class file or folder in the program's or the tests' roots, by its name on the class path.
    Resource(String),
    /// Any other file or folder of the project, by its path from [`crate::Build::root`]. It may start with `../`.
    File(String),
}

/// What about a file can have made a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Access {
    /// Whether it is there.
    LookedFor,
    /// The names in a folder. For a folder in a jar, all the names below it.
    Listed,
    /// A class file's declarations and annotations, which a framework scanned. Not its code.
    Outlined,
    /// Whether it is there, and its bytes. A class loader's reading of a class that it defines does not count.
    Opened,
}
