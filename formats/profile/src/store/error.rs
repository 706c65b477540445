//! What can go wrong with a stored profile.

use std::io;
use std::path::PathBuf;

/// The format that this release writes, and the newest that it reads.
pub(super) const FORMAT: u32 = 2;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot read the profile {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot save the profile {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("the profile {} is damaged; `suitescope collect` rebuilds it from the recordings", .0.display())]
    Damaged(PathBuf),
    #[error("the profile {} has format {found}, and this suitescope knows formats up to {FORMAT}; upgrade suitescope", path.display())]
    Newer { path: PathBuf, found: u32 },
}
