//! Classifies the changes to a test suite between two versions.
//!
//! Everything here is pure: profiles and source text go in, rows come out. Each version's own run makes a [`Side`].
//! Their [`Difference`] says which further runs are needed, and with those runs it gives a [`Pair`].

mod category;
mod changed_lines;
mod classify;
mod code;
mod coverage;
mod cross;
mod difference;
mod edits;
mod findings;
mod helpers;
mod indirect;
mod kills;
mod lookalikes;
mod program;
mod renames;
mod result;
mod side;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod words;

pub use changed_lines::{SourceTexts, changed_lines};
pub use classify::Reruns;
pub use cross::CrossRun;
pub use difference::{Difference, Direction};
pub use kills::{Stage, Trial};
pub use result::{
    ChangedFile, Counts, Evolution, ExpectedValue, Finding, Flakiness, MissedLine, Mutants, Outcomes, Pair, Row, Shard,
    Unkilled,
};
pub use side::{ReadSource, Side};
pub use words::{Category, Change, Dependence, Reason, Repair, Rule};
