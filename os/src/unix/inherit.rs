//! Gives a child an open file besides its three standard ones, which `std` has no safe call for.

use std::io::{self, PipeReader};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::io::{FdFlags, fcntl_setfd};

/// Returns the path by which the child opens it. Our own copy is closed with `command`, and no other child gets one.
#[allow(unsafe_code)]
pub fn hand_down(pipe: PipeReader, command: &mut Command) -> io::Result<String> {
    let file = OwnedFd::from(pipe);
    let path = format!("/dev/fd/{}", file.as_raw_fd());
    // SAFETY: between `fork` and `exec` this makes one async-signal-safe system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(fcntl_setfd(&file, FdFlags::empty())?)) };
    Ok(path)
}
