//! What a pool is asked to run, and what it tells meanwhile.

use std::collections::HashMap;
use std::time::Duration;

use suitescope_profile::{Mishap, Selected, Status, TestId};

/// Tests to run in one call.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub tests: &'a [Selected],
    pub order: Order,
    /// Whether it gets JVMs that no other batch has used or will.
    pub is_isolated: bool,
    pub limits: &'a Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Classes by name, and their tests as the framework would have them. Up to this many JVMs share the classes.
    Natural { most_jvms: usize },
    /// As the batch lists them, also within a class, in one JVM at a time. A class that is listed again after another
    /// runs again, with its fixtures. TestNG still runs a test's prerequisites first, and JUnit 4.13 keeps a
    /// `@FixMethodOrder`.
    Given,
}

/// How long a JVM may stay silent before it is taken to hang.
#[derive(Clone, Debug)]
pub struct Limits {
    /// For a fixture, and a test without a limit of its own.
    pub usual: Duration,
    /// By id, without parameters or case.
    pub by_test: HashMap<TestId, Duration>,
}

impl Limits {
    pub fn all(usual: Duration) -> Self {
        Self { usual, by_test: HashMap::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The batch begins, and has this many classes.
    Planned {
        classes: usize,
    },
    Verdict(Verdict),
    /// This many more classes are done.
    Done {
        classes: usize,
    },
}

/// How a test or one of its cases ended, or that a class failed as a whole.
///
/// It has no message, since asking a throwable for one may run program code, which an agent would count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub class: String,
    /// The bare name; `None` for the class as a whole.
    pub method: Option<String>,
    /// `Failed` also if it hung or ended its JVM.
    pub status: Status,
    /// The class of what it threw.
    pub thrown: Option<String>,
}

/// What happened in one JVM, apart from its verdicts.
#[derive(Clone, Debug, Default)]
pub struct Lifetime {
    /// The last is the hang or the exit that ended it, if one did.
    pub mishaps: Vec<Mishap>,
    pub changes: Vec<Change>,
}

/// A test, or a fixture around it, left a system property or the locale changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub class: String,
    /// The bare name.
    pub method: String,
    /// `property:NAME` or `locale`.
    pub global: String,
}
