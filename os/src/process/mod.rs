//! Starts child processes, watches them, and ends them with all that they started.

mod foreground;
mod group;
mod start;

pub use foreground::{Ending, run_in_foreground};
pub use group::Group;
pub use start::{StartError, TICK, spawn};

pub use crate::platform::inherit::hand_down;
pub use crate::platform::programs::{LONGEST_ARGUMENT, argument_file, command_for, script_command, script_in};
pub use crate::platform::signals::ending_signal;
