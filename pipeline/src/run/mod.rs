//! The steps of `run`: start the tests under the agent, collect what they did, and keep it if any ran.

mod command;
mod impacted;
mod mishaps;
mod suite;
mod verdict;
mod version;

use std::path::{Path, PathBuf};

use suitescope_builds::process::Log;
pub use suitescope_builds::runner::{Progress, Selected};
use suitescope_builds::{Builder, Options};

use crate::results::{self, Results};
pub use command::{Finished, run_command};
pub use impacted::{Saving, run_impacted};
pub use suite::{Part, Suite, run_suite};
pub use verdict::{Recorded, Verdict};
pub use version::{Event, Request, run_version};

/// Where a results folder keeps logs and finished builds.
pub const BUILDS: &str = "builds";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Builds(#[from] suitescope_builds::Error),
    #[error(transparent)]
    Results(#[from] results::Error),
    #[error("no test was recorded, so the earlier results stay: {reason}\n{ending}the whole log is in {}", log.display())]
    NoTests { reason: String, ending: String, log: PathBuf, verdict: Verdict },
}

impl Error {
    pub fn is_interrupted(&self) -> bool {
        matches!(self, Self::Builds(error) if error.is_interrupted())
    }

    /// Whether the build tool reported a failed test, though we recorded none.
    pub fn hides_a_failure(&self) -> bool {
        matches!(self, Self::NoTests { verdict: Verdict::Failed, .. })
    }

    fn no_tests(reason: String, log: &Log, verdict: Verdict) -> Self {
        let ending = log.ending().lines().flat_map(|line| [line, "\n"]).collect();
        Self::NoTests { reason, ending, log: log.path().into(), verdict }
    }
}

/// What every run needs.
pub struct Tools<'a> {
    pub agent: &'a Path,
    pub results: &'a Results,
    pub builder: &'a Builder,
    /// The most receivers to count per method and test.
    pub receivers: u32,
}

/// A builder that keeps its files with these results.
pub fn builder(results: &Results, options: Options) -> Result<Builder, Error> {
    Ok(Builder::new(results.subfolder(BUILDS)?, options))
}
