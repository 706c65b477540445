//! Why mutants could not be judged, or shards not be joined.

use crate::{results, run};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Builds(#[from] suitescope_builds::Error),
    #[error(transparent)]
    Results(#[from] results::Error),
    #[error(transparent)]
    Run(#[from] run::Error),
    #[error(transparent)]
    Root(#[from] suitescope_classfile::RootError),
    #[error(transparent)]
    Changes(#[from] suitescope_builds::changes::Error),
    #[error("{0}\nhint: record the tests with `suitescope run VERSION`, whose build can start them again")]
    Unbuilt(String),
    #[error("cannot join the mutants of these folders: {0}")]
    Shards(String),
}

impl Error {
    pub fn is_interrupted(&self) -> bool {
        match self {
            Self::Builds(error) => error.is_interrupted(),
            Self::Run(error) => error.is_interrupted(),
            _ => false,
        }
    }
}
