//! What a runner is asked to run, and what can befall that outside the framework's sight.

use std::time::Duration;

use crate::test::Failure;

/// A class, or some of its tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selected {
    /// The binary name.
    pub class: String,
    /// Bare names; `None` for all, with whatever the class nests or gathers.
    pub methods: Option<Vec<String>>,
}

impl Selected {
    pub fn whole(class: impl Into<String>) -> Self {
        Self { class: class.into(), methods: None }
    }

    pub fn method(class: impl Into<String>, method: impl Into<String>) -> Self {
        Self { class: class.into(), methods: Some(vec![method.into()]) }
    }
}

/// What kept a test, or a class's tests, from getting an outcome in the usual way.
#[derive(Clone, Debug)]
pub struct Mishap {
    pub class: String,
    /// `None` if it befell the class as a whole.
    pub method: Option<String>,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Cause {
    /// The JVM ended, with this status in words.
    Exit(String),
    /// It was stopped at this limit.
    Timeout(Duration),
    /// The class could not be loaded, or its tests not be listed.
    Broken(Failure),
    /// It depends on a test that hung or ended its JVM.
    Dependency,
}
