//! Runs the user's own command on our terminal, so that each signal reaches it once.

use std::process::{Command, ExitStatus};
use std::thread;

use super::start::{StartError, TICK, spawn};
use crate::interrupt;
use crate::platform::signals::{Relay, ending_signal, killing_signal};

const HINT: &str = "check its name, and that it is installed and on PATH";

/// How the user's command ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Ending {
    /// As a shell would give it.
    pub status: u8,
    /// How a signal kept the command from finishing, if one may have: `was ended by signal 9`.
    pub cut_short: Option<String>,
}

impl Ending {
    fn of(status: ExitStatus, received: Option<i32>) -> Self {
        let cut_short = match (killing_signal(status), received, ending_signal(status)) {
            (Some(signal), ..) => Some(format!("was ended by signal {signal}")),
            (_, Some(signal), _) => Some(format!("was interrupted by signal {signal}")),
            (.., Some(signal)) => Some(format!("exited with {}, as one that signal {signal} ends does", 128 + signal)),
            _ => None,
        };
        let code = killing_signal(status).map(|signal| 128 + signal).or(status.code());
        // Windows has wider codes, and the low byte of a failure's may be 0.
        Self { status: code.and_then(|code| code.try_into().ok()).unwrap_or(1), cut_short }
    }
}

/// Waits for the command, and passes on the signals that reach us alone.
pub fn run_in_foreground(command: &mut Command) -> Result<Ending, StartError> {
    interrupt::install();
    let mut relay = Relay::listen().map_err(|error| StartError::new(command, &error, HINT))?;
    let mut child = spawn(command, HINT)?;
    loop {
        if let Some(status) = child.try_wait().map_err(|error| StartError::new(command, &error, HINT))? {
            let received = interrupt::signal();
            // It has had its effect, and what was recorded is still to be saved.
            interrupt::clear();
            return Ok(Ending::of(status, received));
        }
        relay.pass_on(&child);
        thread::sleep(TICK);
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    fn exit(code: i32) -> ExitStatus {
        ExitStatus::from_raw(code << 8)
    }

    #[track_caller]
    fn check(raw: ExitStatus, received: Option<i32>, status: u8, cut_short: Option<&str>) {
        assert_eq!(Ending::of(raw, received), Ending { status, cut_short: cut_short.map(String::from) });
    }

    #[test]
    fn a_high_status_is_no_signal() {
        check(exit(255), None, 255, None);
        check(exit(200), None, 200, None);
    }

    #[test]
    fn a_signal_counts_however_the_command_answers_it() {
        check(ExitStatus::from_raw(9), None, 137, Some("was ended by signal 9"));
        check(exit(0), Some(2), 0, Some("was interrupted by signal 2"));
        check(exit(143), None, 143, Some("exited with 143, as one that signal 15 ends does"));
    }
}
