//! The steps of `evolve`, and its stored result.

mod built;
mod cache;
mod cross;
mod cross_path;
mod error;
mod flakiness;
mod gaps;
mod history;
mod mutants;
mod pair;
mod shard;
mod sources;
mod store;

pub use error::Error;
pub use history::{Event, Request, evolve};
pub use shard::{Share, merge_shards};
