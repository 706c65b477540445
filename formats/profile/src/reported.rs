//! What a build tool says of its own tests, against which a profile is checked.

use crate::{Failure, ModuleIndex};

#[derive(Clone, Debug, Default)]
pub struct ToolReports {
    /// `Maven` or `Gradle`.
    pub tool: &'static str,
    pub tests: Vec<ReportedTest>,
    /// The modules in which tests ran whose results the tool kept to itself.
    pub unchecked: Vec<ModuleIndex>,
}

/// One test or case, after any retries, as the tool names it. Any of its names may be a display name.
#[derive(Clone, Debug, Default)]
pub struct ReportedTest {
    pub module: ModuleIndex,
    /// The class that the tool started, which may be a suite.
    pub suite: String,
    pub class: String,
    /// Its method's name, perhaps with parameters and a case; or a stand-in for a failure of the whole class.
    pub name: String,
    pub status: Status,
    pub failure: Option<Failure>,
}

/// Ordered from mildest to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Skipped,
    #[default]
    Passed,
    Failed,
}
