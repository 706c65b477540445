//! Classifies the changes to a test suite between two versions.
//!
//! Everything here is pure: profiles and source text go in, rows come out.

mod result;
mod words;

pub use result::{Counts, Evolution, Finding, Outcomes, Pair, Row, Shard};
pub use words::{Category, Change, Reason, Repair, Rule};
