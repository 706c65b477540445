//! Hands one JVM its trials, and waits for each report.

use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;
use suitescope_builds::{Log, Result};
use suitescope_os::interrupt;
use suitescope_os::process::{TICK, ending_signal};

use super::protocol::{Ending, Report, Trial};
use crate::jvm::Jvm;
use crate::protocol::Message;

/// The JVM keeps a trial's time itself. This much more, and twice its factor, is for one that can no longer do even that.
const SILENCE: Duration = Duration::from_secs(120);

/// Dropping it ends it, with all that its tests started.
pub struct TrialJvm<'a> {
    jvm: Jvm,
    log: &'a Log,
    module: &'a str,
    has_started: bool,
}

impl<'a> TrialJvm<'a> {
    pub(super) fn new(jvm: Jvm, log: &'a Log, module: &'a str) -> Self {
        Self { jvm, log, module, has_started: false }
    }

    pub fn run(&mut self, trial: &Trial) -> Result<Report> {
        self.jvm.tell(&trial.instruction());
        let (start, limit) = (Instant::now(), trial.own_time.saturating_mul(20).saturating_add(SILENCE));
        loop {
            interrupt::check()?;
            let patience = match self.jvm.messages.recv_timeout(TICK * 5) {
                Ok(Message::Trial(line)) if let Some(report) = Report::parse(&line) => return Ok(report),
                Ok(message) => {
                    self.has_started |= message == Message::Idle;
                    continue;
                }
                // A closed pipe answers at once, so this loop would spin while the JVM ends.
                Err(RecvTimeoutError::Disconnected) => TICK,
                Err(RecvTimeoutError::Timeout) => Duration::ZERO,
            };
            let ending = match self.jvm.group.wait_at_most(patience) {
                Some(_) if !self.jvm.messages.is_empty() => continue,
                Some(status) => {
                    Ending::Exited { status: status.to_string(), by_signal: ending_signal(status).is_some() }
                }
                None if start.elapsed() > limit => Ending::Endless,
                None => continue,
            };
            // A signal that was meant for us must not be held against the mutant.
            interrupt::check()?;
            if !self.has_started {
                let what = format!("the JVM for the mutants of {} did not start; check its arguments", self.module);
                return Err(self.log.failure(what));
            }
            return Ok(Report { ending, ..Report::default() });
        }
    }
}
