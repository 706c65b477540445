//! Why `evolve` has no result to give.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Build(#[from] suitescope_builds::Error),
    #[error(transparent)]
    Run(#[from] crate::run::Error),
    #[error(transparent)]
    Mutate(#[from] crate::mutate::Error),
    #[error(transparent)]
    Results(#[from] crate::results::Error),
    #[error(transparent)]
    Root(#[from] suitescope_classfile::RootError),
    #[error(transparent)]
    Profile(#[from] suitescope_profile::StoreError),
    #[error("cannot use {}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("{0}")]
    Shards(String),
}

impl Error {
    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { path: path.into(), source }
    }
}
