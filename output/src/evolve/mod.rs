//! What `evolve` and `impacted` found, as JSON and summed up for people.

mod digest;
mod gate;
mod json;
mod markdown;
mod repairs;

pub use digest::{Digest, Item, Listed, Remark};
pub use gate::Gate;
pub use json::{ImpactedTests, Judged, without_sources};
pub use markdown::markdown;
pub use repairs::{RepairCount, RepairTally};
