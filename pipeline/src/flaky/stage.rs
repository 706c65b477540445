//! Runs a search's orders in the runner's JVMs.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use suitescope_builds::Error;
use suitescope_order::{At, Progress, Run, Stage, Stopped, Suite};
use suitescope_profile::Selected;
use suitescope_runner::{Event, Limits, Pool};

use super::limits;
use super::steps::Steps;

pub(super) struct Jvms<'a> {
    suite: &'a Suite,
    pool: &'a Pool<'a>,
    steps: Steps<'a>,
    limits: Limits,
    /// Of the whole command.
    test_runs: &'a AtomicU64,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    /// Why it has stopped.
    error: Mutex<Option<Error>>,
}

impl<'a> Jvms<'a> {
    pub fn new(
        suite: &'a Suite,
        pool: &'a Pool<'a>,
        limits: Limits,
        test_runs: &'a AtomicU64,
        on_progress: &'a (dyn Fn(Progress) + Sync),
    ) -> Self {
        let steps = Steps::new(&suite.tests);
        Self { suite, pool, steps, limits, test_runs, on_progress, error: Mutex::default() }
    }

    pub fn take_error(&self) -> Option<Error> {
        locked(&self.error).take()
    }

    /// The longest that one of these tests may take.
    pub fn limit_of(&self, tests: impl Iterator<Item = At>) -> Duration {
        let limits = &self.limits;
        let own = tests.filter_map(|at| limits.by_test.get(&limits::key_of(&self.suite.tests[at])).copied());
        own.fold(limits.usual, Duration::max)
    }

    fn run_in_one_jvm(&self, order: &[At], undone: Option<&str>) -> Result<Run, Error> {
        let tests = order.iter().map(|&at| &self.suite.tests[at]);
        let selected: Vec<_> = tests.map(|test| Selected::method(&test.class, &test.method)).collect();
        let verdicts = Mutex::new(Vec::new());
        let on_event = |event| {
            if let Event::Verdict(verdict) = event {
                self.test_runs.fetch_add(verdict.method.is_some().into(), Relaxed);
                locked(&verdicts).push(verdict);
            }
        };
        let lifetime = self.pool.run_in_one_jvm(&selected, &self.limits, undone.as_slice(), &on_event)?;
        Ok(self.steps.fold(order, &locked(&verdicts), &lifetime))
    }
}

impl Stage for Jvms<'_> {
    fn run(&self, order: &[At], undone: Option<&str>) -> Result<Run, Stopped> {
        if locked(&self.error).is_some() {
            return Err(Stopped);
        }
        self.run_in_one_jvm(order, undone).map_err(|error| {
            locked(&self.error).get_or_insert(error);
            Stopped
        })
    }

    fn show(&self, progress: Progress) {
        (self.on_progress)(progress);
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
