//! A child in a process group of its own.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use std::{fs, io};

use rustix::process::{Pid, Signal, kill_process_group};

use super::watchdog::Watchdog;

/// How long a process has to end by itself once it is asked to.
pub const GRACE: Duration = Duration::from_secs(3);

pub struct Tree {
    pub child: Child,
    _watchdog: Option<Watchdog>,
}

impl Tree {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let child = command.process_group(0).spawn()?;
        Ok(Self { _watchdog: Watchdog::over(&child, GRACE), child })
    }

    /// Only Linux has this file.
    pub fn cpu_time(&self) -> Option<Duration> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).ok()?;
        // User and system time are the 12th and 13th fields after the name, in hundredths of a second.
        let times = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
        times.map(|ticks| Some(Duration::from_millis(10) * ticks.parse().ok()?)).sum()
    }

    pub fn ask_to_end(&self) {
        self.send(Signal::TERM);
    }

    pub fn kill(&self) {
        self.send(Signal::KILL);
    }

    fn send(&self, signal: Signal) {
        // This fails only when there is nobody left to end.
        let _ = kill_process_group(Pid::from_child(&self.child), signal);
    }
}
