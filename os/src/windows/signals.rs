//! Ctrl-C and Ctrl-Break, which the C runtime turns into signals.

use std::io;
use std::process::{Child, ExitStatus};

use signal_hook::consts::{SIGBREAK, SIGINT, SIGTERM};
use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;

pub const CAUGHT: [i32; 3] = [SIGBREAK, SIGINT, SIGTERM];

/// The signal that ended a process for certain.
pub fn killing_signal(status: ExitStatus) -> Option<i32> {
    (status.code() == Some(STATUS_CONTROL_C_EXIT)).then_some(SIGINT)
}

/// The signal that ended a process, or may have: a JVM answers them by exiting with 128+N.
pub fn ending_signal(status: ExitStatus) -> Option<i32> {
    killing_signal(status).or_else(|| [SIGINT, SIGTERM].into_iter().find(|signal| status.code() == Some(128 + signal)))
}

/// A console gives its signals to every process on it, so none is left to pass on.
pub struct Relay;

impl Relay {
    pub fn listen() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn pass_on(&mut self, _child: &Child) {}
}
