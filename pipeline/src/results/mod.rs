//! The results folder: its lock, its profile, and the recordings behind that.

mod clean;
mod error;
mod folder;
pub(crate) mod kept;
mod names;
mod ours;
mod passes;
mod recordings;
mod scratch;
pub(crate) mod sealed;

pub use error::Error;
pub use folder::Results;
pub use kept::Kept;
pub use names::REPORT;
pub(crate) use names::{BUILDS, EVOLUTION, EVOLVE_CACHE};
pub use ours::Kind;
pub use passes::last_passes;
pub(crate) use scratch::RUN_PREFIX;
