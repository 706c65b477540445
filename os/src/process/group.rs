//! A child with all the processes that it starts.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process_group};

use super::start::{StartError, TICK, spawn};
use super::watchdog::Watchdog;
use crate::interrupt::{self, Interrupted};

/// How long a process has to end by itself once it is asked to.
const GRACE: Duration = Duration::from_secs(3);

/// A child in a process group of its own. Dropped while it runs, it ends with all that it started.
pub struct Group {
    pub child: Child,
    _watchdog: Option<Watchdog>,
}

impl Group {
    pub fn start(command: &mut Command, hint: &'static str) -> Result<Self, StartError> {
        let child = spawn(command.process_group(0), hint)?;
        Ok(Self { _watchdog: Watchdog::over(&child, GRACE), child })
    }

    /// `None` while it runs.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// What the child's own threads have used so far. Only Linux tells.
    pub fn cpu_time(&self) -> Option<Duration> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).ok()?;
        // User and system time are the 12th and 13th fields after the name, in hundredths of a second.
        let times = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
        times.map(|ticks| Some(Duration::from_millis(10) * ticks.parse().ok()?)).sum()
    }

    pub fn wait(&mut self) -> Result<ExitStatus, Interrupted> {
        loop {
            interrupt::check()?;
            match self.status() {
                Some(status) => return Ok(status),
                None => thread::sleep(TICK),
            }
        }
    }

    /// `None` if it is still running after that.
    pub fn wait_at_most(&mut self, limit: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        while self.status().is_none() && start.elapsed() < limit {
            thread::sleep(TICK / 5);
        }
        self.status()
    }

    /// Ends the child and all that it started, at once.
    pub fn kill(&mut self) {
        // Both fail only when there is nobody left to end.
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.wait();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if self.status().is_none() {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::TERM);
            self.wait_at_most(GRACE);
            self.kill();
        }
    }
}
