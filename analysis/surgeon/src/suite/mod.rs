//! Joins a profile's rows to the test methods that they ran, compiled and in source.

mod classes;
mod declarations;
mod editable;
mod sources;

use classes::TestClasses;
use declarations::Declarations;
pub(crate) use declarations::{Declaration, DeclarationIndex};
use editable::Editable;
use sources::TestSources;
use suitescope_classfile::descriptor;
use suitescope_patch::{self as patch, Obstacle, TestName};
use suitescope_profile::{ClassIndex, FileIndex, ModuleIndex, Outcome, Profile, TestIndex};
use suitescope_source::{Error, Method};

/// A profile whose tests can be read as well as measured.
pub struct Suite<'p> {
    pub(crate) profile: &'p Profile,
    pub(crate) classes: TestClasses<'p>,
    declarations: Declarations,
    sources: TestSources,
    editable: Editable,
}

/// Where a test is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: FileIndex,
    /// Of its first annotation.
    pub first_line: u32,
    /// Of its name.
    pub line: u32,
    pub last_line: u32,
}

/// The class that ran a test, which need not declare it. The module tells it from its namesakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RunningClass<'p> {
    pub module: ModuleIndex,
    pub name: &'p str,
}

impl<'p> Suite<'p> {
    /// Reads and parses the test sources, where they are still as they were in the run.
    pub fn read(profile: &'p Profile) -> Self {
        let classes = TestClasses::of(profile);
        let declarations = Declarations::of(profile, &classes);
        let sources = TestSources::read(profile, &classes, &declarations.all);
        Self { profile, classes, declarations, sources, editable: Editable::new(profile) }
    }

    pub fn profile(&self) -> &'p Profile {
        self.profile
    }

    /// The test as it is written, for an edit.
    pub(crate) fn written(&self, row: TestIndex) -> Result<patch::Test, Obstacle> {
        let test = self.profile.test(row);
        let missing = || Obstacle::NoSource(test.method_id().short().into());
        let method = self.declaration(row).compiled.ok_or_else(missing)?;
        let class =
            self.editable.class(method.class, self.profile, &self.classes, &self.declarations, &self.sources)?;
        let name = self.source(row).ok_or_else(missing)?.name().into();
        let parameters = descriptor::parameters(self.classes.member(method).descriptor).map(descriptor::type_name);
        Ok(patch::Test { class, name, parameters: parameters.collect() })
    }

    /// A row's method, by the class that declares it. `None` where that is not among the test classes.
    pub fn declared_name(&self, row: TestIndex) -> Option<TestName> {
        let class = self.classes.row(self.declaring_class(row)?);
        Some(TestName {
            module: class.module,
            class: class.name.clone(),
            method: self.profile.test(row).method.clone()?,
        })
    }

    /// `None` without its source.
    pub fn place(&self, row: TestIndex) -> Option<Place> {
        let method = self.source(row)?;
        let (first_line, last_line) = method.lines().into_inner();
        Some(Place { file: self.file_of(row)?, first_line, line: method.line(), last_line })
    }

    /// The file that declares it, whether or not that can be read.
    pub fn file_of(&self, row: TestIndex) -> Option<FileIndex> {
        Some(self.classes.row(self.declaring_class(row)?).file)
    }

    /// Why each file that declares tests could not be used.
    pub fn warnings(&self) -> Vec<&Error> {
        self.sources.problems()
    }

    /// Whether any test's source was found. If none was, the cause is the build's set-up rather than a file.
    pub fn has_sources(&self) -> bool {
        self.sources.has_any()
    }

    /// In the order of their first rows.
    pub(crate) fn declarations(&self) -> &[Declaration] {
        &self.declarations.all
    }

    /// Equal for two rows just if they ran one method as written.
    pub(crate) fn declared_as(&self, row: TestIndex) -> DeclarationIndex {
        self.declarations.by_row[row as usize]
    }

    pub(crate) fn declaration(&self, row: TestIndex) -> &Declaration {
        &self.declarations.all[self.declared_as(row) as usize]
    }

    pub(crate) fn declaring_class(&self, row: TestIndex) -> Option<ClassIndex> {
        self.declaration(row).compiled.map(|method| method.class)
    }

    pub(crate) fn running_class(&self, row: TestIndex) -> RunningClass<'p> {
        let test = self.profile.test(row);
        RunningClass { module: test.module, name: &test.class }
    }

    /// Whether the class that ran it is not known to declare it.
    pub(crate) fn is_inherited(&self, row: TestIndex) -> bool {
        self.declaring_class(row).is_none_or(|class| self.classes.row(class).name != self.profile.test(row).class)
    }

    /// Only such tests get advice, or are its target.
    pub(crate) fn is_advisable(&self, row: TestIndex) -> bool {
        let test = self.profile.test(row);
        test.outcome == Outcome::Pass && !test.calls.is_empty()
    }

    /// Only such tests are compared. One that was skipped ran too little to say what it is like.
    pub(crate) fn is_comparable(&self, row: TestIndex) -> bool {
        let test = self.profile.test(row);
        test.outcome != Outcome::Skip && !test.calls.is_empty()
    }

    pub(crate) fn has_failing_case(&self, row: TestIndex) -> bool {
        self.cases(row).iter().any(|&case| self.profile.test(case).outcome.is_failure())
    }

    /// The rows of a test's cases, in the class that ran it. Rows are sorted by id, so they stand around `row`.
    pub(crate) fn cases(&self, row: TestIndex) -> &[TestIndex] {
        let rows = &self.declaration(row).rows;
        let id = self.profile.test(row).method_id();
        let is_case = |other: &TestIndex| self.profile.test(*other).method_id() == id;
        let own = rows.partition_point(|&other| other < row);
        let start = rows[..own].partition_point(|other| !is_case(other));
        let end = own + rows[own..].partition_point(is_case);
        &rows[start..end]
    }

    pub(crate) fn source(&self, row: TestIndex) -> Option<Method<'_>> {
        self.sources.method(self.file_of(row)?, self.declaration(row).compiled?)
    }
}
