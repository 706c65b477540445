//! Starts a child, and reads how it ended.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use rustix::process::Signal;

/// How often a wait looks up from its child.
pub const TICK: Duration = Duration::from_millis(10);
/// Linux refuses a single argument of more than 128 KiB.
pub const LONGEST_ARGUMENT: usize = 120_000;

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

/// Starts a program, or a shell script that has lost its permission to run, as one committed from Windows has.
pub fn script_command(program: &Path) -> Command {
    let lacks_permission =
        program.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 == 0);
    if program.is_absolute() && lacks_permission {
        let mut shell = Command::new("sh");
        shell.arg(program);
        return shell;
    }
    Command::new(program)
}

/// The signal that ended a process, or may have: JVMs and shells answer the usual ones by exiting with 128+N.
pub fn ending_signal(status: ExitStatus) -> Option<i32> {
    let usual = [Signal::HUP, Signal::INT, Signal::KILL, Signal::TERM].map(Signal::as_raw);
    status.signal().or_else(|| usual.into_iter().find(|signal| status.code() == Some(128 + signal)))
}
