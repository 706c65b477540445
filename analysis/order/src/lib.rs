//! Finds tests that depend on order, and the state that they share.
//!
//! A [`Suite`] says which orders a build could produce, and [`Sharing`] which state each test reads and writes. A
//! [`Search`] has a [`Stage`] run whole `orders`, then those that `aim` picks, and has each test that fails `examine`d.
//! The [`History`] is apart from all that: it only looks at the runs that the user makes anyway.

mod aim;
mod blame;
mod declared;
mod evidence;
mod examine;
mod findings;
mod history;
mod lab;
mod orders;
mod search;
mod sharing;
mod shrink;
mod spread;
mod stage;
mod suite;
#[cfg(test)]
mod tests;

pub use findings::{Finding, Findings, Kind, Need, Write};
pub use history::{Entry, History, Unsteady, code_of};
pub use search::{Search, Settings};
pub use sharing::{Sharing, Touches};
pub use stage::{Phase, Progress, Run, Stage, Step, Stopped, Verdict};
pub use suite::{At, Suite, Test};
