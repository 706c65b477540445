//! The steps of `patch`: draft the rows' edits, prove them in a copy, leave the rows at fault, and write the rest.

mod copy;
mod dismissed;
mod error;
mod kills;
mod observed;
mod plan;
mod proof;
mod sift;
mod steps;
mod workshop;
mod write;

pub use dismissed::undismissed;
pub use error::Error;
pub use steps::{Request, patch};
pub use workshop::Event;
pub use write::write_all_or_none;
