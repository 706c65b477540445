//! The order of steps in each command, and the results folder.

pub mod evolve;
pub mod run;
