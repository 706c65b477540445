//! Runs the user's own command on our terminal, so that each signal reaches it once.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::thread;

use rustix::process::{Pid, Signal, getpgid, getpgrp, kill_process};
use signal_hook::consts::SIGINT;
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

use super::start::{StartError, TICK, ending_signal, spawn};
use crate::interrupt;

const HINT: &str = "check its name, and that it is installed and on PATH";
/// Linux's `si_code` for a signal that no process sent.
const SI_KERNEL: i32 = 0x80;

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
        let cut_short = match (status.signal(), received, ending_signal(status)) {
            (Some(signal), ..) => Some(format!("was ended by signal {signal}")),
            (_, Some(signal), _) => Some(format!("was interrupted by signal {signal}")),
            (.., Some(signal)) => Some(format!("exited with {}, as one that signal {signal} ends does", 128 + signal)),
            _ => None,
        };
        Self { status: status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default()) as u8, cut_short }
    }
}

/// Waits for the command, and passes on the signals that reach us alone.
pub fn run_in_foreground(command: &mut Command) -> Result<Ending, StartError> {
    interrupt::install();
    let mut signals = SignalsInfo::<WithRawSiginfo>::new(interrupt::SIGNALS)
        .map_err(|error| StartError::new(command, &error, HINT))?;
    let mut child = spawn(command, HINT)?;
    let pid = Pid::from_child(&child);
    loop {
        if let Some(status) = child.try_wait().map_err(|error| StartError::new(command, &error, HINT))? {
            let received = interrupt::signal();
            // It has had its effect, and what was recorded is still to be saved.
            interrupt::clear();
            return Ok(Ending::of(status, received));
        }
        for arrival in signals.pending() {
            // A terminal sends Ctrl-C to the whole process group.
            let is_ctrl_c = arrival.si_signo == SIGINT && arrival.si_code == SI_KERNEL;
            let has_it_already = is_ctrl_c && getpgid(Some(pid)) == Ok(getpgrp());
            if !has_it_already && let Some(signal) = Signal::from_named_raw(arrival.si_signo) {
                let _ = kill_process(pid, signal);
            }
        }
        thread::sleep(TICK);
    }
}

#[cfg(test)]
mod tests {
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
