//! The steps of `mutate`, and the kills that other commands need.

mod error;
mod judge;
mod request;
mod shards;
mod store;

pub use error::Error;
pub use judge::{judge, matrix};
pub use request::{Progress, Request};
pub use shards::join;
