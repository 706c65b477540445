//! What `evolve` and `impacted` found, as JSON and summed up for people.

mod digest;
mod gate;
mod json;
mod list;
mod markdown;
mod repairs;
mod review;

pub use digest::{Digest, Remark};
pub use gate::Gate;
pub use json::{ImpactedTests, Judged, without_sources};
pub use list::{Item, Listed};
pub use markdown::markdown;
pub use repairs::{RepairCount, RepairTally};
