//! The order of steps in each command, and the results folder.

pub mod agent;
pub mod evolve;
pub mod explain;
pub mod flaky;
pub mod merge;
pub mod mutate;
pub mod patch;
pub mod record;
pub mod results;
pub mod run;
pub mod select;
mod threads;
pub mod watch;
