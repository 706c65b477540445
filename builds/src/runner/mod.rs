//! Runs tests on our own runner, in a pool of JVMs, so that a hang or an exit costs no other test its verdict.
//!
//! Verdicts come from the agent. All that comes back from here is what the agent cannot see: [`Mishap`]s.

mod jvm;
mod launcher;
mod plan;
mod slots;
mod worker;

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use suitescope_profile::{Failure, Module};

use crate::process::{Log, TICK};
use crate::{Builder, Result};
use jvm::Launch;
use plan::Plan;
use slots::Slot;
use worker::Worker;

/// A second JVM starts cold, so it pays only for a suite that has already run this long.
const HELP_AFTER: Duration = Duration::from_secs(3);

/// A class, or some of its tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selected {
    /// The binary name.
    pub class: String,
    /// Bare names; `None` for all, with whatever the class nests or gathers.
    pub methods: Option<Vec<String>>,
}

/// Tests that share a class path. Two jobs never share a JVM.
pub struct Job<'a> {
    pub module: &'a Module,
    pub class_path: &'a [PathBuf],
    pub classes: &'a [Selected],
    /// One more JVM option: the agent.
    pub jvm_option: String,
}

pub struct Limits<'a> {
    /// For a fixture, and a test without a limit of its own.
    pub timeout: Duration,
    /// By `class#method`.
    pub timeouts: &'a HashMap<String, Duration>,
    /// The most JVMs for one job. The whole process keeps to one busy JVM per core in any case.
    pub jvms: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub classes_done: usize,
    pub classes_total: usize,
    pub tests_done: usize,
}

#[derive(Clone, Debug)]
pub struct Mishap {
    pub class: String,
    /// `None` if it befell the class as a whole.
    pub method: Option<String>,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Exit(ExitStatus),
    Timeout(Duration),
    /// The class could not be loaded, or its tests not be listed.
    Broken(Failure),
    /// It depends on a test that hung or ended its JVM.
    Dependency,
}

/// What we saw of the JVMs of one call.
pub struct Watched {
    /// By job.
    pub mishaps: Vec<Vec<Mishap>>,
    /// How many JVMs finished a test.
    pub testing_jvms: usize,
}

/// What all workers of one call share.
struct Run<'a> {
    limits: &'a Limits<'a>,
    log: &'a Log,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    classes_total: usize,
    classes_done: AtomicUsize,
    tests_done: AtomicUsize,
    testing_jvms: AtomicUsize,
    /// One worker met an error, so the others may stop.
    abandoned: AtomicBool,
}

impl Run<'_> {
    fn report(&self) {
        let (classes_done, tests_done) = (self.classes_done.load(Relaxed), self.tests_done.load(Relaxed));
        (self.on_progress)(Progress { classes_done, classes_total: self.classes_total, tests_done });
    }
}

/// Runs all jobs. What the tests print goes to `log`.
pub fn run(
    builder: &Builder,
    jobs: &[Job],
    limits: &Limits,
    log: &Log,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<Watched> {
    let prepare = |job| {
        let plan = Plan::new(job)?;
        Ok((Launch::new(builder, job, &plan)?, plan))
    };
    let prepared: Vec<_> = jobs.iter().map(prepare).collect::<Result<_>>()?;
    let run = Run {
        limits,
        log,
        on_progress,
        classes_total: prepared.iter().map(|(_, plan)| plan.class_count()).sum(),
        classes_done: AtomicUsize::new(0),
        tests_done: AtomicUsize::new(0),
        testing_jvms: AtomicUsize::new(0),
        abandoned: AtomicBool::new(false),
    };
    run.report();
    let mishaps = thread::scope(|scope| {
        let running: Vec<_> =
            prepared.iter().map(|(launch, plan)| scope.spawn(|| run_job(&run, launch, plan))).collect();
        running.into_iter().map(joined).collect::<Result<_>>()
    })?;
    Ok(Watched { mishaps, testing_jvms: run.testing_jvms.into_inner() })
}

/// One JVM works through the classes in order. Others join it while cores are idle.
fn run_job(run: &Run, launch: &Launch, plan: &Plan) -> Result<Vec<Mishap>> {
    if plan.remaining() == 0 {
        return Ok(Vec::new());
    }
    let work = |slot| Worker::new(run, launch, plan, slot).work().inspect_err(|_| run.abandoned.store(true, Relaxed));
    thread::scope(|scope| {
        let first = Slot::wait()?;
        let mut workers = vec![scope.spawn(move || work(first))];
        let mut last_start = Instant::now();
        while workers.len() < run.limits.jvms && plan.remaining() > 1 && !workers[0].is_finished() {
            thread::sleep(TICK * 2);
            if let Some(slot) = (last_start.elapsed() > HELP_AFTER / workers.len() as u32).then(Slot::spare).flatten() {
                workers.push(scope.spawn(move || work(slot)));
                last_start = Instant::now();
            }
        }
        Ok(workers.into_iter().map(joined).collect::<Result<Vec<_>>>()?.concat())
    })
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
