//! Feeds one JVM after another with classes, watches the clock, and resumes a class after a hang or an exit.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;

use super::jvm::{Event, Jvm, Launch};
use super::plan::{Plan, Unit, line};
use super::slots::{Loan, Slot};
use super::{Cause, Mishap, Run};
use crate::process::{TICK, ending_signal};
use crate::{Result, interrupt};

/// The least time that a JVM or a framework gets to start, however short the tests' limit is.
const START_UP: Duration = Duration::from_secs(60);
/// Added to a class's limit until its JVM has begun a test, since a framework's first discovery is slow.
const WARM_UP: Duration = Duration::from_secs(15);
/// How long the tests' shutdown hooks may take.
const SHUTDOWN: Duration = Duration::from_secs(10);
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

pub(super) struct Worker<'a> {
    run: &'a Run<'a>,
    launch: &'a Launch<'a>,
    plan: &'a Plan,
    open: Vec<Scope>,
    /// Whether the current JVM has begun a test.
    is_warm: bool,
    /// Whether the current JVM has finished a test.
    has_finished_a_test: bool,
    /// The current unit's classes and tests that must not run again.
    settled: BTreeSet<String>,
    mishaps: Vec<Mishap>,
    seat: Seat,
}

enum Seat {
    Held { _slot: Slot },
    Lent { _loan: Loan },
    Waiting,
}

impl<'a> Worker<'a> {
    pub fn new(run: &'a Run<'a>, launch: &'a Launch<'a>, plan: &'a Plan, slot: Slot) -> Self {
        Self {
            run,
            launch,
            plan,
            open: Vec::new(),
            is_warm: false,
            has_finished_a_test: false,
            settled: BTreeSet::new(),
            mishaps: Vec::new(),
            seat: Seat::Held { _slot: slot },
        }
    }

    pub fn work(mut self) -> Result<Vec<Mishap>> {
        let mut jvm = None;
        while let Some(unit) = self.next_unit()? {
            jvm = self.run_unit(&unit, jvm)?;
            if self.launch.module.forks_per_class {
                jvm.take().into_iter().for_each(dismiss);
            }
            self.run.classes_done.fetch_add(unit.classes.len(), Relaxed);
            self.run.report();
        }
        jvm.into_iter().for_each(dismiss);
        Ok(self.mishaps)
    }

    fn next_unit(&mut self) -> Result<Option<Unit>> {
        if matches!(self.seat, Seat::Lent { .. }) && self.plan.remaining() > 0 {
            self.seat = Seat::Waiting;
            self.seat = Seat::Held { _slot: Slot::wait()? };
        }
        Ok(self.plan.next().filter(|_| !self.run.abandoned.load(Relaxed)))
    }

    /// Lets another JVM have the core until this one's class is done.
    fn lend_slot(&mut self) {
        if let Some(loan) = matches!(self.seat, Seat::Held { .. }).then(Loan::spare).flatten() {
            self.seat = Seat::Lent { _loan: loan };
        }
    }

    /// Gives back the JVM, if it is still alive.
    fn run_unit(&mut self, unit: &Unit, mut idle: Option<Jvm>) -> Result<Option<Jvm>> {
        self.settled.clear();
        let mut culprits = BTreeSet::new();
        let mut tried_again = BTreeSet::new();
        while !unit.classes.iter().all(|class| self.settled.contains(class)) {
            let mut jvm = idle.take().map_or_else(|| self.start(), Ok)?;
            jvm.tell(&(line("settled", &self.settled) + &unit.order()));
            let Some(cause) = self.watch(&mut jvm)? else { return Ok(Some(jvm)) };
            // A signal may come from outside, as from the OOM killer. Only a second death is held against the test.
            let was_signalled = matches!(cause, Cause::Exit(status) if ending_signal(status).is_some());
            if was_signalled && tried_again.insert(self.open.last().map(|scope| scope.key.clone())) {
                continue;
            }
            match self.open.pop() {
                // A runner that cannot leave a test out meets it again, and then the rest of its class is lost.
                Some(Scope { class, method, key, .. }) if culprits.insert(key.clone()) => {
                    self.settled.insert(key);
                    self.mishaps.push(Mishap { class, method, cause });
                }
                _ => {
                    let blame = |class: &String| Mishap { class: class.clone(), method: None, cause: cause.clone() };
                    self.mishaps.extend(unit.classes.iter().map(blame));
                    break;
                }
            }
        }
        Ok(None)
    }

    fn start(&mut self) -> Result<Jvm> {
        let mut jvm = self.launch.start(self.run.limits.jvms > 1, self.run.log)?;
        self.is_warm = false;
        self.has_finished_a_test = false;
        if self.watch(&mut jvm)?.is_some() {
            let advice = if self.launch.has_non_ascii_paths() { locale_advice() } else { "check its arguments".into() };
            let what = format!("the JVM for the tests of {} did not start; {advice}", self.launch.module.name);
            return Err(self.run.log.failure(what));
        }
        jvm.tell(&self.plan.settings);
        Ok(jvm)
    }

    /// Follows the JVM until it is idle, or gives the reason why it never will be.
    fn watch(&mut self, jvm: &mut Jvm) -> Result<Option<Cause>> {
        self.open.clear();
        let (mut last_event, mut last_report) = (Instant::now(), Instant::now());
        let mut silent_since = None;
        loop {
            interrupt::check()?;
            let mut received = jvm.events.recv_timeout(TICK * 5);
            if received.is_err() && jvm.group.status().is_some() {
                received = jvm.events.recv_timeout(LAST_WORDS);
            }
            match received {
                Ok(Event::Idle) => return Ok(None),
                Ok(event) => {
                    self.follow(event);
                    (last_event, silent_since) = (Instant::now(), None);
                }
                Err(silence) => {
                    let is_closed = silence == RecvTimeoutError::Disconnected;
                    if let Some(status) = jvm.group.wait_at_most(if is_closed { TICK } else { Duration::ZERO }) {
                        return Ok(Some(Cause::Exit(status)));
                    }
                    if last_event.elapsed() > self.limit() {
                        return Ok(Some(Cause::Timeout(self.limit())));
                    }
                    let (since, before) = *silent_since.get_or_insert_with(|| (Instant::now(), jvm.group.cpu_time()));
                    if since.elapsed() > NAP {
                        silent_since = None;
                        let used = jvm.group.cpu_time().zip(before).map(|(now, before)| now.saturating_sub(before));
                        if used.is_some_and(|used| used < NAP / 4) {
                            self.lend_slot();
                        }
                    }
                }
            }
            if last_report.elapsed() > TICK * 20 {
                self.run.report();
                last_report = Instant::now();
            }
        }
    }

    fn follow(&mut self, event: Event) {
        match event {
            Event::Class(class) => self.open.push(Scope { key: class.clone(), class, method: None, may_recur: true }),
            Event::Test { class, method, parameters, may_recur } => {
                self.is_warm = true;
                let key = format!("{class}#{method}({parameters})");
                self.open.push(Scope { class, method: Some(method), key, may_recur });
            }
            Event::End => {
                let Some(scope) = self.open.pop().filter(|scope| scope.method.is_some()) else { return };
                self.run.tests_done.fetch_add(1, Relaxed);
                if !self.has_finished_a_test {
                    self.has_finished_a_test = true;
                    self.run.testing_jvms.fetch_add(1, Relaxed);
                }
                if !scope.may_recur {
                    self.settled.insert(scope.key);
                }
            }
            Event::Broken { class, failure } => {
                self.mishaps.push(Mishap { class, method: None, cause: Cause::Broken(failure) });
            }
            Event::Skipped { class, method } => {
                self.mishaps.push(Mishap { class, method: Some(method), cause: Cause::Dependency });
            }
            Event::Idle => {}
        }
    }

    /// How long the JVM may stay silent in what it is doing now.
    fn limit(&self) -> Duration {
        let limits = self.run.limits;
        match self.open.last() {
            Some(Scope { class, method: Some(method), .. }) => {
                limits.timeouts.get(&format!("{class}#{method}")).copied().unwrap_or(limits.timeout)
            }
            Some(_) if self.is_warm => limits.timeout,
            Some(_) => limits.timeout.saturating_add(WARM_UP),
            None => limits.timeout.max(START_UP),
        }
    }
}

fn dismiss(mut jvm: Jvm) {
    jvm.tell("exit\n");
    jvm.group.wait_at_most(SHUTDOWN);
}

fn locale_advice() -> String {
    let setting = |name: &str| match std::env::var(name) {
        Ok(value) if !value.is_empty() => Some(format!("{name}={value}")),
        _ => None,
    };
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(setting).unwrap_or("LANG is not set".into());
    format!(
        "its paths are not all ASCII, and Java reads them by the locale ({locale}). If that is not an installed UTF-8 \
         locale, set LC_ALL=C.UTF-8; otherwise check the JVM's arguments"
    )
}
