//! Why tests cannot be searched or replayed.

use suitescope_profile::TestId;

use crate::{results, run};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Run(#[from] run::Error),
    #[error("`{typed}` names no test, or several")]
    UnclearTest { typed: String, candidates: Vec<String> },
    #[error("{0} is named twice, and a build runs a test once; name it once")]
    NamedTwice(TestId),
    #[error("{0} and {1} are in different modules, which never share a JVM; replay each module's tests by themselves")]
    TwoModules(TestId, TestId),
    #[error("{test} did not run{reason}\nhint: check that the build's filters let it run; the log is in {log}")]
    NotRun { test: TestId, reason: String, log: String },
    #[error(
        "no test ran{reason}\nhint: check that the version has tests, and that the filters let them run; the log is in {log}"
    )]
    NoTests { reason: String, log: String },
}

impl Error {
    /// Whether the user has to type something else.
    pub fn is_wrong_usage(&self) -> bool {
        matches!(self, Self::UnclearTest { .. } | Self::NamedTwice(_) | Self::TwoModules(..))
    }
}

impl From<suitescope_builds::Error> for Error {
    fn from(error: suitescope_builds::Error) -> Self {
        Self::Run(error.into())
    }
}

impl From<results::Error> for Error {
    fn from(error: results::Error) -> Self {
        Self::Run(error.into())
    }
}

/// The first of a run's gaps, to follow a clause.
pub(super) fn reason_in(incomplete: &[String]) -> String {
    incomplete.first().map(|gap| format!(": {gap}")).unwrap_or_default()
}
