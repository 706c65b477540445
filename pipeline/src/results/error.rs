//! Why a results folder cannot be used.

use std::io;
use std::path::PathBuf;

use suitescope_profile::StoreError;
use suitescope_recording::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {} for results: {source}; name another folder with --dir", path.display())]
    Folder { path: PathBuf, source: io::Error },
    #[error("{} is in the way, and is not a file that suitescope wrote\nhint: move it, or name another folder with --dir", .0.display())]
    Foreign(PathBuf),
    #[error("there is no profile in {}; make one with `suitescope run`, or name its folder with --dir", .0.display())]
    NoProfile(PathBuf),
    #[error("{} is damaged, or is no result of suitescope's\nhint: run `{made_by}` again", path.display())]
    Damaged { path: PathBuf, made_by: &'static str },
    #[error("{} has format {found}, and this suitescope knows formats up to {known}\nhint: upgrade suitescope", path.display())]
    Newer { path: PathBuf, found: u32, known: u32 },
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Recording(#[from] ReadError),
}
