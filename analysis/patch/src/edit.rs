//! What an edit is asked to do, with the facts that a file's own text cannot tell.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use suitescope_profile::ModuleIndex;
use suitescope_source::{Class, Document, JavaFile, Method};

use crate::imports::ImportHabits;
use crate::obstacle::Obstacle;

#[derive(Clone)]
pub enum Edit {
    Drop(Vec<Redundant>),
    /// The tests of each set are in one class, and differ only in literals.
    Merge {
        sets: Vec<Vec<Test>>,
        parameter_names: ParameterNames,
    },
    /// The tests are in one class, and begin with the same `length` statements.
    ShareSetUp {
        tests: Vec<Test>,
        length: usize,
    },
    Move {
        test: Test,
        to: Arc<TestClass>,
        /// The name of the test there that it is to follow.
        after: String,
    },
}

/// A test to drop, and the one that does its work.
#[derive(Clone)]
pub struct Redundant {
    pub test: Test,
    pub kept: Test,
}

/// What the program's methods call their parameters, by the name in a call and its number of arguments.
pub type ParameterNames = BTreeMap<(String, usize), Vec<String>>;

/// A test method as it is written.
#[derive(Clone)]
pub struct Test {
    pub class: Arc<TestClass>,
    pub name: String,
    /// Binary type names.
    pub parameters: Vec<String>,
}

pub struct TestClass {
    pub module: ModuleIndex,
    /// The binary name.
    pub name: String,
    pub file: PathBuf,
    /// The file before any edit.
    pub document: Arc<Document>,
    /// The members that its code can name without a qualifier, inherited ones included.
    pub names_in_scope: BTreeSet<String>,
    /// The types and members that it names, in full. They tell what a wildcard imports.
    pub references: BTreeSet<String>,
    /// Whether it neither inherits a test nor has a subclass, so that its fixtures serve only the tests in its text.
    pub stands_alone: bool,
    /// Whether Jupiter's `@ParameterizedTest` is on its class path.
    pub has_jupiter_params: bool,
    pub import_habits: ImportHabits,
}

/// A test method by the class that declares it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TestName {
    pub module: ModuleIndex,
    pub class: String,
    pub method: String,
}

/// What an edit did to a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fate {
    pub test: TestName,
    /// Where it lives on, which may be where it was. `None` if it was dropped.
    pub becomes: Option<TestName>,
}

impl TestClass {
    pub(crate) fn find_in<'f>(&self, java: &'f JavaFile) -> Result<Class<'f>, Obstacle> {
        java.class(&self.name).ok_or_else(|| Obstacle::NoSource(self.name.clone()))
    }

    /// Without its package.
    pub(crate) fn short_name(&self) -> String {
        self.name.rsplit('.').next().unwrap_or_default().into()
    }

    pub(crate) fn test_named(&self, method: &str) -> TestName {
        TestName { module: self.module, class: self.name.clone(), method: method.into() }
    }
}

impl Test {
    /// It is missing only where an earlier edit has taken it away.
    pub(crate) fn find_in<'f>(&self, java: &'f JavaFile) -> Result<Method<'f>, Obstacle> {
        let found = self.class.find_in(java)?.method(&self.name, &self.parameters);
        found.ok_or_else(|| Obstacle::Overtaken(self.name.clone()))
    }

    pub(crate) fn fate(&self, becomes: Option<TestName>) -> Fate {
        Fate { test: self.class.test_named(&self.name), becomes }
    }
}

impl Fate {
    pub(crate) fn edited_in_place(test: TestName) -> Self {
        Self { becomes: Some(test.clone()), test }
    }
}
