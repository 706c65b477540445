//! Starts a child, or says why it does not start.

use std::io;
use std::process::{Child, Command};
use std::time::Duration;

/// How often a wait looks up from its child.
pub const TICK: Duration = Duration::from_millis(10);

#[derive(Debug, thiserror::Error)]
#[error("cannot start `{program}`: {reason}\nhint: {hint}")]
pub struct StartError {
    pub program: String,
    pub reason: String,
    pub hint: &'static str,
}

impl StartError {
    pub(super) fn new(command: &Command, error: &io::Error, hint: &'static str) -> Self {
        let reason = match error.kind() {
            io::ErrorKind::NotFound => "not found".into(),
            io::ErrorKind::PermissionDenied => {
                "it is not executable, or its folder is mounted noexec (XDG_CACHE_HOME moves the copies of revisions)"
                    .into()
            }
            _ => error.to_string(),
        };
        Self { program: command.get_program().to_string_lossy().into_owned(), reason, hint }
    }
}

/// `hint` is the user's next step if the program does not start.
pub fn spawn(command: &mut Command, hint: &'static str) -> Result<Child, StartError> {
    command.spawn().map_err(|error| StartError::new(command, &error, hint))
}
