//! Turns recordings into a profile: it gives raw facts their ids, outcomes, lines and branches.
//!
//! [`collect()`] lists the steps. What then amends a profile is here too, so that one crate decides every row:
//! [`mishaps`] that our runner saw, the build tool's own results ([`hold_against`]), and other profiles ([`merge`]).

mod activity;
mod agree;
mod attempts;
mod cases;
mod collect;
mod contexts;
mod coverage;
mod expects;
mod inventory;
mod jvm;
mod ledger;
pub mod merge;
pub mod mishaps;
mod modules;
mod names;
mod not_run;
mod outcome;
mod reads;
mod recorded;
mod replay;
mod rows;
mod shared;
mod supersede;
#[cfg(test)]
mod tests;
mod times;
mod traces;
mod unmeasured;

pub use agree::{Differences, hold_against};
pub use collect::{Known, collect, collect_part};
pub use coverage::filters;
