//! Why a run has no profile to give.

use std::path::PathBuf;

use suitescope_builds::Log;

use super::verdict::Verdict;
use crate::results;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Builds(#[from] suitescope_builds::Error),
    #[error(transparent)]
    Results(#[from] results::Error),
    #[error(transparent)]
    Root(#[from] suitescope_classfile::RootError),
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

    pub(super) fn no_tests(reason: String, log: &Log, verdict: Verdict) -> Self {
        let ending = log.ending().lines().flat_map(|line| [line, "\n"]).collect();
        Self::NoTests { reason, ending, log: log.path().into(), verdict }
    }
}
