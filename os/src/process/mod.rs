//! Starts child processes, watches them, and ends them with all that they started.

mod foreground;
mod group;
mod inherit;
mod start;
mod watchdog;

pub use foreground::{Ending, run_in_foreground};
pub use group::Group;
pub use inherit::hand_down;
pub use start::{LONGEST_ARGUMENT, StartError, TICK, ending_signal, script_command, spawn};
