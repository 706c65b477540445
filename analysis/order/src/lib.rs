//! Finds tests that depend on order, and the state that they share.

mod findings;
mod history;

pub use findings::{Finding, Findings, Kind, Need, Write};
pub use history::{Entry, History, Unsteady, code_of};
