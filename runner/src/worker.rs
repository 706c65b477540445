//! Feeds one JVM after another with classes, watches the clock, and resumes a class after a hang or an exit.

use std::collections::BTreeSet;
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;
use suitescope_builds::Result;
use suitescope_os::interrupt;
use suitescope_os::process::{TICK, ending_signal};
use suitescope_profile::{Cause, Mishap, Status, TestId};

use crate::batch::{Change, Event, Lifetime, Order, Verdict};
use crate::job::Job;
use crate::jvm::{self, Jvm};
use crate::plan::Unit;
use crate::protocol::{Message, instruction};
use crate::slots::{Loan, Slot};

/// The least time that a JVM or a framework gets to start, however short the tests' limit is.
const START_UP: Duration = Duration::from_secs(60);
/// Added to a class's limit until its JVM has begun a test, since a framework's first discovery is slow.
const WARM_UP: Duration = Duration::from_secs(15);
/// How long a dead JVM's last lines may take to arrive, when a child of its own holds the pipe open.
const LAST_WORDS: Duration = Duration::from_millis(200);
/// A JVM that has been silent this long, and has hardly used its core, is taken to be asleep.
const NAP: Duration = Duration::from_millis(400);

/// A class or a test that is running.
struct Scope {
    class: String,
    method: Option<String>,
    /// What the runner calls it.
    key: String,
    may_recur: bool,
}

/// Why a JVM will never be idle again.
#[derive(Clone, Copy)]
enum Loss {
    Exit(ExitStatus),
    Timeout(Duration),
}

/// A worker's claim on a core.
enum Seat {
    Held { _slot: Slot },
    Lent { _loan: Loan },
    Waiting,
}

/// When a JVM fell silent, and how much of its core it had used by then.
#[derive(Clone, Copy)]
struct Silence {
    since: Instant,
    cpu_time: Option<Duration>,
}

pub(crate) struct Worker<'a> {
    job: &'a Job<'a>,
    /// Innermost last.
    open: Vec<Scope>,
    /// The current unit's classes and tests that must not run again.
    settled: BTreeSet<String>,
    mishaps: Vec<Mishap>,
    /// The class and the method that began last.
    last_test: Option<(String, String)>,
    changes: Vec<Change>,
    seat: Seat,
}

impl<'a> Worker<'a> {
    pub fn new(job: &'a Job<'a>, slot: Slot) -> Self {
        Self {
            job,
            open: Vec::new(),
            settled: BTreeSet::new(),
            mishaps: Vec::new(),
            last_test: None,
            changes: Vec::new(),
            seat: Seat::Held { _slot: slot },
        }
    }

    /// Runs units until the batch has none left.
    pub fn work(mut self) -> Result<Vec<Mishap>> {
        let Job { supply, batch, on_event, .. } = self.job;
        let mut jvm = if batch.is_isolated { None } else { supply.take_warm() };
        while let Some(unit) = self.next_unit()? {
            jvm = self.run_unit(&unit, jvm)?;
            if supply.launch.setup.module.forks_per_class {
                jvm::dismiss(Vec::from_iter(jvm.take()));
            }
            on_event(Event::Done { classes: unit.classes.len() });
        }
        match jvm {
            Some(jvm) if batch.is_isolated => jvm::dismiss(vec![jvm]),
            Some(jvm) => supply.keep_warm(jvm),
            None => {}
        }
        Ok(self.mishaps)
    }

    /// Runs units until the batch has none left, or the one JVM is lost.
    pub fn work_in_one_jvm(mut self, undone: &[&str]) -> Result<Lifetime> {
        let mut jvm = self.start(true)?;
        jvm.tell(&instruction("watch-globals", undone));
        while let Some(unit) = self.next_unit()? {
            jvm.choose(&unit.choice);
            jvm.tell(&unit.instruction());
            let cause = match self.watch(&mut jvm)? {
                None => continue,
                Some(Loss::Timeout(limit)) => Cause::Timeout(limit),
                Some(Loss::Exit(status)) => Cause::Exit(status.to_string()),
            };
            let (class, method) = self.open.pop().map_or((unit.classes[0].clone(), None), |it| (it.class, it.method));
            self.note(Mishap { class, method, cause });
            return Ok(Lifetime { mishaps: self.mishaps, changes: self.changes });
        }
        jvm::dismiss(vec![jvm]);
        Ok(Lifetime { mishaps: self.mishaps, changes: self.changes })
    }

    fn next_unit(&mut self) -> Result<Option<Unit>> {
        if matches!(self.seat, Seat::Lent { .. }) && self.job.units_left() > 0 {
            // The loan goes back before the wait, for which another sleeper may need it.
            self.seat = Seat::Waiting;
            self.seat = Seat::Held { _slot: Slot::wait()? };
        }
        Ok(self.job.next_unit())
    }

    /// Gives back the JVM, if it is still alive.
    fn run_unit(&mut self, unit: &Unit, mut idle: Option<Jvm>) -> Result<Option<Jvm>> {
        self.settled.clear();
        let order = self.job.batch.order;
        let shares_cores = matches!(order, Order::Natural { most_jvms } if most_jvms > 1);
        let mut culprits = BTreeSet::new();
        let mut tried_again = BTreeSet::new();
        while !unit.classes.iter().all(|class| self.settled.contains(class)) {
            let mut jvm = idle.take().map_or_else(|| self.start(shares_cores), Ok)?;
            jvm.choose(&unit.choice);
            jvm.tell(&(instruction("settled", &self.settled) + &unit.instruction()));
            let cause = match self.watch(&mut jvm)? {
                None => return Ok(Some(jvm)),
                Some(Loss::Timeout(limit)) => Cause::Timeout(limit),
                Some(Loss::Exit(status)) => {
                    // A signal may come from outside, as from the OOM killer. Only a second death is held against the test.
                    // A given order cannot be taken up again, as what came before is lost with the JVM.
                    let running = self.open.last().map(|scope| scope.key.clone());
                    if ending_signal(status).is_some() && order != Order::Given && tried_again.insert(running) {
                        continue;
                    }
                    Cause::Exit(status.to_string())
                }
            };
            match self.open.pop() {
                Some(Scope { class, method, key, .. }) if culprits.insert(key.clone()) => {
                    self.settled.insert(key);
                    self.note(Mishap { class, method, cause });
                }
                // A runner that cannot leave a test out meets it again, and then the rest of its class is lost.
                _ => {
                    for class in &unit.classes {
                        self.note(Mishap { class: class.clone(), method: None, cause: cause.clone() });
                    }
                    break;
                }
            }
        }
        Ok(None)
    }

    fn start(&mut self, shares_cores: bool) -> Result<Jvm> {
        let supply = self.job.supply;
        let mut jvm = supply.launch.start(shares_cores)?;
        if self.watch(&mut jvm)?.is_some() {
            return Err(supply.launch.failure());
        }
        jvm.tell(&supply.settings);
        Ok(jvm)
    }

    /// Follows the JVM until it is idle, or gives the reason why it never will be.
    fn watch(&mut self, jvm: &mut Jvm) -> Result<Option<Loss>> {
        self.open.clear();
        let mut last_message = Instant::now();
        let mut silence = None;
        loop {
            interrupt::check()?;
            let mut received = jvm.messages.recv_timeout(TICK * 5);
            if received.is_err() && jvm.group.status().is_some() {
                received = jvm.messages.recv_timeout(LAST_WORDS);
            }
            match received {
                Ok(Message::Idle) => return Ok(None),
                Ok(message) => {
                    self.follow(message, jvm);
                    (last_message, silence) = (Instant::now(), None);
                }
                Err(nothing) => {
                    // A closed pipe answers at once, so this loop would spin while the JVM ends.
                    let patience = if nothing == RecvTimeoutError::Disconnected { TICK } else { Duration::ZERO };
                    if let Some(status) = jvm.group.wait_at_most(patience) {
                        return Ok(Some(Loss::Exit(status)));
                    }
                    let limit = self.limit(jvm);
                    if last_message.elapsed() > limit {
                        return Ok(Some(Loss::Timeout(limit)));
                    }
                    self.lend_core_if_asleep(jvm, &mut silence);
                }
            }
        }
    }

    /// Lets another JVM have the core until this one's class is done.
    fn lend_core_if_asleep(&mut self, jvm: &Jvm, silence: &mut Option<Silence>) {
        let start = *silence.get_or_insert_with(|| Silence { since: Instant::now(), cpu_time: jvm.group.cpu_time() });
        if start.since.elapsed() <= NAP {
            return;
        }
        *silence = None;
        let used = jvm.group.cpu_time().zip(start.cpu_time).map(|(now, before)| now.saturating_sub(before));
        if used.is_some_and(|used| used < NAP / 4)
            && matches!(self.seat, Seat::Held { .. })
            && let Some(loan) = Loan::spare()
        {
            self.seat = Seat::Lent { _loan: loan };
        }
    }

    fn follow(&mut self, message: Message, jvm: &mut Jvm) {
        match message {
            Message::Class(class) => self.open.push(Scope { key: class.clone(), class, method: None, may_recur: true }),
            Message::Test { class, method, parameters, may_recur } => {
                jvm.has_begun_a_test = true;
                self.last_test = Some((class.clone(), method.clone()));
                let key = TestId::of_method(&class, &method, &parameters).to_string();
                self.open.push(Scope { class, method: Some(method), key, may_recur });
            }
            Message::End { status, thrown } => {
                let Some(Scope { class, method, key, may_recur }) = self.open.pop() else { return };
                if method.is_some() && !std::mem::replace(&mut jvm.has_finished_a_test, true) {
                    self.job.supply.testing_jvms.fetch_add(1, Relaxed);
                }
                if !may_recur {
                    self.settled.insert(key);
                }
                if let Some(status) = status {
                    self.tell(Verdict { class, method, status, thrown });
                }
            }
            Message::Ignored { class, method } => {
                self.tell(Verdict { class, method, status: Status::Skipped, thrown: None });
            }
            Message::Orphaned { class, method } => {
                self.note(Mishap { class, method: Some(method), cause: Cause::Dependency });
            }
            Message::Broken { class, failure } => {
                self.note(Mishap { class, method: None, cause: Cause::Broken(failure) });
            }
            Message::Changed(global) => {
                self.changes.extend(self.last_test.clone().map(|(class, method)| Change { class, method, global }));
            }
            Message::Idle | Message::Trial(_) => {}
        }
    }

    /// A mishap is a verdict too.
    fn note(&mut self, mishap: Mishap) {
        let (status, thrown) = match &mishap.cause {
            Cause::Dependency => (Status::Skipped, None),
            Cause::Broken(failure) => (Status::Failed, Some(failure.kind.clone())),
            Cause::Exit(_) | Cause::Timeout(_) => (Status::Failed, None),
        };
        self.tell(Verdict { class: mishap.class.clone(), method: mishap.method.clone(), status, thrown });
        self.mishaps.push(mishap);
    }

    fn tell(&self, verdict: Verdict) {
        (self.job.on_event)(Event::Verdict(verdict));
    }

    /// How long the JVM may stay silent in what it is doing now.
    fn limit(&self, jvm: &Jvm) -> Duration {
        let limits = self.job.batch.limits;
        match self.open.last() {
            Some(Scope { class, method: Some(method), .. }) => {
                limits.by_test.get(&TestId::of_method(class, method, "")).copied().unwrap_or(limits.usual)
            }
            Some(_) if jvm.has_begun_a_test => limits.usual,
            Some(_) => limits.usual.saturating_add(WARM_UP),
            None => limits.usual.max(START_UP),
        }
    }
}
