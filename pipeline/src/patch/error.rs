//! Why no patch could be proved, or written. What is wrong with one row is no error: that row is left.

use std::io;
use std::path::PathBuf;

use crate::{mutate, results, run};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Builds(#[from] suitescope_builds::Error),
    #[error(transparent)]
    Results(#[from] results::Error),
    #[error(transparent)]
    Run(#[from] run::Error),
    #[error(transparent)]
    Mutate(#[from] mutate::Error),
    #[error("no edit can be proved, as a copy of the project fails without any: {0}")]
    Unedited(run::Error),
    #[error("no edit can be proved, as the tests of an unedited copy did not all run: {0}")]
    Incomplete(String),
    #[error("the project's modules are no longer those of the profile\nhint: run `suitescope run` again")]
    OtherModules,
    #[error("{} was edited while the patch was being proved, so no file was changed", .0.display())]
    EditedMeanwhile(PathBuf),
    #[error("cannot write {}, so no file was changed: {source}", path.display())]
    Unwritable { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}\nnor could these be put back, so they have their edits: {edited}", path.display())]
    HalfWritten { path: PathBuf, source: io::Error, edited: String },
}
