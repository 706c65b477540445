//! Picks tests: those that a change can reach, and a minimal suite.

mod impact;
mod minimize;
mod select;

pub use impact::Impacted;
pub use minimize::{Kept, Minimal, minimize};
pub use select::{Selection, select, stamp};
