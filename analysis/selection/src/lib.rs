//! Picks tests: those that a change can reach, and a minimal suite.
//!
//! [`select`] takes three steps. `inputs` and `code` account for every difference between the recorded build and the new
//! one. `reach` follows those to the work that touched them, also through static fields. `impact` turns that
//! work into tests. Where a step cannot tell, it selects more.

mod carry;
mod code;
mod declared;
mod impact;
mod inputs;
mod minimize;
mod modules;
mod reach;
mod reason;
mod select;
#[cfg(test)]
mod tests;

pub use impact::Impacted;
pub use inputs::{JdkHome, stamp};
pub use minimize::{Goal, Kept, Minimal, minimize};
pub use reason::{Reason, Unguided};
pub use select::{Options, Selection, select};
