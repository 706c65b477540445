//! The shared vocabulary: ids, builds, profiles and their storage.
//!
//! A [`Profile`] is plain data, for analyses that read all of it. A [`ProfileFile`] maps a stored profile and decodes
//! only the rows that a query asks for.

mod build;
pub mod class_names;
mod costs;
mod coverage;
pub mod endings;
mod file;
mod input;
mod origin;
pub mod points;
mod program;
mod read;
mod reported;
mod request;
mod served;
pub mod spellings;
mod store;
mod surefire;
mod test;
mod test_id;
mod timing;
mod whole_test;

pub use build::{Build, JUNIT_ENGINE, Module, TESTNG_ENGINE, content_hash};
pub use costs::{Costs, Need};
pub use coverage::{Counter, FileCoverage, LineCoverage, Totals};
pub use file::write_whole;
pub use input::{Input, InputKind};
pub use origin::Origin;
pub use program::{Class, Helper, Line, Method, Role, SourceFile, SourcePlace, Trace};
pub use read::{Access, Read, Target};
pub use reported::{ReportedTest, Status, ToolReports};
pub use request::{Cause, Mishap, Selected};
pub use served::Served;
pub use store::{Found, ProfileFile, StoreError, Table};
pub use surefire::SurefireVersion;
pub use test::{Call, Failure, Outcome, SharedKind, SharedWork, Test, Turn};
pub use test_id::{TestId, TestRef};
pub use timing::{Overhead, OverheadKind, Timing};
pub use whole_test::{WholeTest, WholeTests, whole_tests};

use serde::{Deserialize, Serialize};

/// A position in [`Profile::classes`].
pub type ClassIndex = u32;
/// A position in [`Profile::files`].
pub type FileIndex = u32;
/// A position in [`Profile::methods`].
pub type MethodIndex = u32;
/// A position in [`Profile::helpers`].
pub type HelperIndex = u32;
/// A position in [`Profile::traces`].
pub type TraceIndex = u32;
/// A position in [`Profile::reads`].
pub type ReadIndex = u32;
/// A position in [`Profile::tests`].
pub type TestIndex = u32;
/// A position in [`Build::modules`].
pub type ModuleIndex = u32;

/// What every test of one run did. Two profiles of one program number its methods, lines and branches alike.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub run: Run,
    /// Every program and test class, loaded or not, sorted by name.
    pub classes: Vec<Class>,
    /// The source files of those classes, sorted by path.
    pub files: Vec<SourceFile>,
    /// The program's methods that have code, less bridges and synthetic accessors, sorted by id.
    pub methods: Vec<Method>,
    /// The methods of test classes that were entered.
    pub helpers: Vec<Helper>,
    /// Each distinct way in which a method was covered.
    pub traces: Vec<Trace>,
    /// One row per test, or per case where it has cases, sorted by id.
    pub tests: Vec<Test>,
    /// Work that belongs to no test.
    pub shared: Vec<SharedWork>,
    /// Each distinct read that a test or shared work made.
    pub reads: Vec<Read>,
    /// Time that is no test's own, by module and class.
    pub overheads: Vec<Overhead>,
}

/// Facts about a run as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    /// What was run. Under `run -- COMMAND` it is inferred from the folders that classes came from.
    pub build: Build,
    /// When the first JVM started, in milliseconds since 1970.
    pub started_ms: u64,
    /// The most receivers counted per method and test; 0 when receivers were off.
    pub receiver_cap: u32,
    /// Compiled test classes that never ran, though nobody left them out on purpose; sorted.
    pub not_run: Vec<String>,
    /// Why tests or their work may be missing. Empty for a whole run.
    pub incomplete: Vec<String>,
    /// Other things that the user should know.
    pub notices: Vec<String>,
    /// The file name and committed length of each recording that was collected.
    pub recordings: Vec<(String, u64)>,
    /// Whether it holds more than its recordings say, and so must not be collected from them anew.
    pub is_amended: bool,
    /// Whether every JVM recorded what its tests read. If not, any test may have read anything.
    pub has_reads: bool,
    /// All else that the tests depended on. Empty where the build is not known well enough.
    pub inputs: Vec<Input>,
    /// What `run VERSION` was given, where that is a folder or a `.toml` file.
    pub origin: Option<Origin>,
}

impl Profile {
    pub fn method(&self, index: MethodIndex) -> &Method {
        &self.methods[index as usize]
    }

    pub fn trace(&self, index: TraceIndex) -> &Trace {
        &self.traces[index as usize]
    }

    pub fn test(&self, index: TestIndex) -> &Test {
        &self.tests[index as usize]
    }

    /// A test's id without the `MODULE:` that it has where two modules hold it.
    pub fn unprefixed<'i>(&self, module: ModuleIndex, id: &'i TestRef) -> &'i TestRef {
        self.run.build.modules.get(module as usize).map_or(id, |module| id.without_module(&module.name))
    }

    /// The class with this binary name; where modules disagree, the first.
    pub fn class_named(&self, name: &str) -> Option<&Class> {
        let position = self.classes.partition_point(|class| class.name.as_str() < name);
        self.classes.get(position).filter(|class| class.name == name)
    }
}
