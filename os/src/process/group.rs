//! A child with all the processes that it starts.

use std::process::{ChildStdout, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use super::start::{StartError, TICK};
use crate::interrupt::{self, Interrupted};
use crate::platform::tree::{GRACE, Tree};

/// A child that Ctrl-C does not reach. Dropped while it runs, it ends with all that it started, as it does if we die.
pub struct Group(Tree);

impl Group {
    pub fn start(command: &mut Command, hint: &'static str) -> Result<Self, StartError> {
        Tree::start(command).map(Self).map_err(|error| StartError::new(command, &error, hint))
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.0.child.stdout.take()
    }

    /// `None` while it runs.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.0.child.try_wait().ok().flatten()
    }

    /// What the child's own threads have used so far. macOS does not tell.
    pub fn cpu_time(&self) -> Option<Duration> {
        self.0.cpu_time()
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
        self.0.kill();
        // This fails only when there is nobody left to wait for.
        let _ = self.0.child.wait();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if self.status().is_none() {
            self.0.ask_to_end();
            self.wait_at_most(GRACE);
            self.kill();
        }
    }
}
