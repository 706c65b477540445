//! Where a run's time went: to its tests, to their classes' fixtures, and to start-up.

use serde::{Deserialize, Serialize};

use crate::ModuleIndex;

/// What is known of a row beside its duration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    /// Its part of its class's time, over all attempts. Start-up that it set off is not in it, and tests of one class
    /// that ran at once share the time that they took together.
    pub own_ns: u64,
    /// Whether it ran an assertion or expects an exception; `None` if it ran no method of the tests' classes.
    pub asserts: Option<bool>,
}

/// Time that passed for a test class, and is no test's own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overhead {
    pub module: ModuleIndex,
    /// The class that was running. The build reports the time as that one's.
    pub class: String,
    pub kind: OverheadKind,
    pub duration_ns: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OverheadKind {
    /// What the class and its framework do around its tests. A suite has the classes that it gathered, sorted.
    Fixture { members: Vec<String> },
    /// The loading of a cached Spring context, with the classes that used it, sorted.
    Context { users: Vec<String> },
    /// The slow static initialiser of this class, which is not the test's own.
    Initializer(String),
    /// Other start-up, on which any class may depend.
    Startup,
}

impl OverheadKind {
    /// Whether later classes reuse it.
    pub fn is_shared(&self) -> bool {
        !matches!(self, Self::Fixture { .. })
    }
}
