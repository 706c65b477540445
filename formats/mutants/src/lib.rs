//! The vocabulary of mutants and their kills. Nothing here knows how a mutant is made or run.

mod mutant;
mod mutation;
mod numbers;
mod operator;

pub use mutant::{Judged, Mutant, Status};
pub use mutation::{Counts, Mutation, Scope, Shard, TestKills, TestNumber, stamp_of};
pub use numbers::Numbers;
pub use operator::Operator;
