//! The signals that ask a process to end: catching them, passing them on, and reading them from an exit status.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};

use rustix::process::{Pid, Signal, getpgid, getpgrp, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

pub const CAUGHT: [i32; 3] = [SIGHUP, SIGINT, SIGTERM];

/// The signal that ended a process for certain.
pub fn killing_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// The signal that ended a process, or may have: JVMs and shells answer the usual ones by exiting with 128+N.
pub fn ending_signal(status: ExitStatus) -> Option<i32> {
    let usual = [SIGHUP, SIGINT, SIGKILL, SIGTERM];
    status.signal().or_else(|| usual.into_iter().find(|signal| status.code() == Some(128 + signal)))
}

/// Gives a child on our terminal the signals that reach us alone.
pub struct Relay(SignalsInfo<WithRawSiginfo>);

impl Relay {
    pub fn listen() -> io::Result<Self> {
        SignalsInfo::new(CAUGHT).map(Self)
    }

    pub fn pass_on(&mut self, child: &Child) {
        let pid = Pid::from_child(child);
        for arrival in self.0.pending() {
            // Linux has a code, `SI_KERNEL`, for a signal that no process sent.
            #[cfg(target_os = "linux")]
            let is_from_terminal = arrival.si_code == 0x80;
            #[cfg(not(target_os = "linux"))]
            let is_from_terminal = arrival.si_pid == 0;
            // A terminal sends Ctrl-C to the whole process group.
            let is_ctrl_c = arrival.si_signo == SIGINT && is_from_terminal;
            let has_it_already = is_ctrl_c && getpgid(Some(pid)) == Ok(getpgrp());
            if !has_it_already && let Some(signal) = Signal::from_named_raw(arrival.si_signo) {
                let _ = kill_process(pid, signal);
            }
        }
    }
}
