//! Keeps JVMs warm between batches, and shares a batch among them.

use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use suitescope_builds::{Builder, Result};
use suitescope_bytecode::ClassPath;
use suitescope_bytecode::discover::discover;
use suitescope_os::process::TICK;
use suitescope_profile::{Mishap, Selected};

use crate::batch::{Batch, Event, Lifetime, Limits, Order};
use crate::job::{Job, Supply};
use crate::launch::{Launch, Setup};
use crate::plan::{self, Planner};
use crate::slots::Slot;
use crate::worker::Worker;
use crate::{jvm, launcher};

/// A second JVM starts cold, so it pays only for a batch that has already run this long.
const HELP_AFTER: Duration = Duration::from_secs(3);

/// JVMs that share a class path. Several threads may run batches at once, in one pool or in several: together they keep
/// to one busy JVM per core.
pub struct Pool<'a> {
    planner: Planner<'a>,
    supply: Supply<'a>,
}

impl<'a> Pool<'a> {
    /// Starts no JVM yet.
    pub fn new(builder: &Builder, setup: Setup<'a>) -> Result<Self> {
        let class_path = ClassPath::open(setup.class_path)?;
        let planner = Planner { module: setup.module, known: discover(&setup.module.tests, &class_path)? };
        let missing = if planner.needs_platform() { launcher::missing(&class_path) } else { Vec::new() };
        let additions = if missing.is_empty() { Vec::new() } else { builder.fetch(&missing)? };
        let settings = plan::settings(setup.module, &class_path);
        Ok(Self { planner, supply: Supply::new(Launch::new(builder, setup, additions)?, settings) })
    }

    /// Runs the batch to its end, and gives what befell its tests outside the framework's sight.
    pub fn run(&self, batch: Batch, on_event: &(dyn Fn(Event) + Sync)) -> Result<Vec<Mishap>> {
        let units = self.planner.units(batch.tests, batch.order);
        on_event(Event::Planned { classes: units.iter().map(|unit| unit.classes.len()).sum() });
        if units.is_empty() {
            return Ok(Vec::new());
        }
        let most_jvms = match batch.order {
            Order::Natural { most_jvms } => most_jvms,
            Order::Given => 1,
        };
        let job = Job::new(&self.supply, batch, units, on_event);
        let work = |slot| Worker::new(&job, slot).work().inspect_err(|_| job.abandon());
        // One JVM works through the classes in order. Others join it while cores are idle.
        thread::scope(|scope| {
            let first = Slot::wait()?;
            let mut workers = vec![scope.spawn(move || work(first))];
            let mut last_start = Instant::now();
            while workers.len() < most_jvms && job.units_left() > 1 && !workers[0].is_finished() {
                thread::sleep(TICK * 2);
                if last_start.elapsed() > HELP_AFTER / workers.len() as u32
                    && let Some(slot) = Slot::spare()
                {
                    workers.push(scope.spawn(move || work(slot)));
                    last_start = Instant::now();
                }
            }
            Ok(workers.into_iter().map(joined).collect::<Result<Vec<_>>>()?.concat())
        })
    }

    /// Runs the tests as listed in one fresh JVM, and stops if that is lost.
    ///
    /// Each of the `undone` is put back whenever a test or a class ends: `property:NAME`, `locale` or `time-zone`.
    pub fn run_in_one_jvm(
        &self,
        tests: &[Selected],
        limits: &Limits,
        undone: &[&str],
        on_event: &(dyn Fn(Event) + Sync),
    ) -> Result<Lifetime> {
        let batch = Batch { tests, order: Order::Given, is_isolated: true, limits };
        let job = Job::new(&self.supply, batch, self.planner.units(tests, batch.order), on_event);
        Worker::new(&job, Slot::wait()?).work_in_one_jvm(undone)
    }

    /// How many JVMs have finished a test so far.
    pub fn testing_jvms(&self) -> usize {
        self.supply.testing_jvms.load(Relaxed)
    }

    /// Lets the warm JVMs end by themselves. Dropping the pool kills them instead.
    pub fn close(self) {
        jvm::dismiss(self.supply.into_idle());
    }
}

fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
