//! Exit codes, and how a failure reaches the user.

use std::io;
use std::process::ExitCode;

use crate::terminal::say_error;

/// The command did its job, and found a failing test or a broken rule.
pub const FINDING: u8 = 3;

/// Wrong usage, which exits with 2. Any other error exits with 1.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// Prints the error's own message, which names the cause and the next step.
pub fn report(failure: &anyhow::Error) -> ExitCode {
    // The reader went away, as `head` does: there is nobody left to tell.
    if failure.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    say_error(failure);
    ExitCode::from(if failure.is::<Usage>() { 2 } else { 1 })
}
