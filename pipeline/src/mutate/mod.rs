//! The steps of `mutate`, and the kills that other commands need.
//!
//! Each passing test first runs alone with no mutant: that *survey* shows which mutants it reaches, and how much of a JVM it
//! needs to itself. Each mutant is then tried on the tests for which it would have made a difference.

mod answer;
mod bench;
mod command;
mod engine;
mod error;
mod journal;
mod judge;
mod ledger;
mod memory;
mod mirror;
mod order;
mod request;
mod round;
mod shards;
mod since;
mod store;
mod subject;
mod survey;
mod verdict;
mod woven;

pub use command::{Options, mutate};
pub use error::Error;
pub use judge::{judge, matrix};
pub use request::{Progress, Request};
pub use shards::join;
pub(crate) use subject::LONG;
