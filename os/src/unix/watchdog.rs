//! Ends a child's process group if suitescope dies without the chance to, as by `kill -9`.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Nothing is ever written to its stdin, so `read` returns when the system closes our end of it.
const SCRIPT: &str = r#"read -r _; kill -s TERM -- "-$1" && sleep "$2" && kill -s KILL -- "-$1""#;

/// A waiting shell, which is dismissed when this is dropped.
pub(super) struct Watchdog(Child);

impl Watchdog {
    /// `None` on a system without a shell, where the work can still be done.
    pub fn over(leader: &Child, grace: Duration) -> Option<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "suitescope-watchdog", &leader.id().to_string(), &grace.as_secs().to_string()]);
        // In a group of its own, it is spared by whatever kills ours.
        shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().ok().map(Self)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // Both fail only when it has already ended.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
