//! Classifies the changes to a test suite between two versions.
//!
//! Everything here is pure: profiles and source text go in, rows come out. Each version's own run makes a [`Side`].
//! Their [`Difference`] says which further runs are needed, and with those runs it gives a [`Pair`].

mod category;
mod classify;
mod code;
mod coverage;
mod cross;
mod difference;
mod findings;
mod helpers;
mod indirect;
mod program;
mod renames;
mod result;
mod side;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod words;

pub use cross::CrossRun;
pub use difference::{Difference, Direction};
pub use result::{Counts, Evolution, Finding, Outcomes, Pair, Row, Shard};
pub use side::{ReadSource, Side};
pub use words::{Category, Change, Reason, Repair, Rule};
