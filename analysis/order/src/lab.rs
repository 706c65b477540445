//! Has orders run, side by side where that is allowed, and keeps what they showed.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::evidence::{Evidence, Trial};
use crate::stage::{Phase, Progress, Run, Stage, Stopped, Verdict};
use crate::suite::{At, Suite};

pub(crate) struct Lab<'a> {
    pub suite: &'a Suite,
    pub stage: &'a dyn Stage,
    jobs: usize,
    /// Whether several JVMs may be running, which can meet in a port or a file.
    is_crowded: AtomicBool,
    evidence: Mutex<Evidence>,
}

impl<'a> Lab<'a> {
    pub fn new(suite: &'a Suite, stage: &'a dyn Stage, jobs: usize) -> Self {
        Self {
            suite,
            stage,
            jobs,
            is_crowded: AtomicBool::new(false),
            evidence: Mutex::new(Evidence::new(suite.tests.len())),
        }
    }

    pub fn evidence(&self) -> MutexGuard<'_, Evidence> {
        self.evidence.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn run(&self, order: &[At]) -> Result<Run, Stopped> {
        let is_undisturbed = !self.is_crowded.load(Relaxed);
        let run = self.stage.run(order, None)?;
        self.evidence().add(Trial { order: order.to_vec(), run: run.clone(), is_undisturbed });
        Ok(run)
    }

    pub fn verdict(&self, order: &[At], test: At) -> Result<Verdict, Stopped> {
        Ok(self.run(order)?.verdict_of(test))
    }

    /// Whether the test passes, or else fails, each of so many times. Stops at the first time that it does not.
    pub fn repeats(&self, times: usize, order: &[At], test: At, has_passed: bool) -> Result<bool, Stopped> {
        for _ in 0..times {
            if self.verdict(order, test)?.has_passed() != Some(has_passed) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// After a hang or an exit, the rest runs in another JVM.
    pub fn run_to_the_end(&self, order: &[At]) -> Result<(), Stopped> {
        let mut rest = order.to_vec();
        while !rest.is_empty() {
            let (run, before) = (self.run(&rest)?, rest.len());
            rest.retain(|&at| run.steps.iter().all(|step| !self.suite.block_of(step.test).contains(&at)));
            if !run.is_cut || rest.len() == before {
                break;
            }
        }
        Ok(())
    }

    /// Does a step for each item, up to `jobs` at once. The results are in the order of the items.
    pub fn for_each<I: Sync, T: Send>(
        &self,
        phase: Phase,
        items: &[I],
        step: impl Fn(&I) -> Result<T, Stopped> + Sync,
    ) -> Result<Vec<T>, Stopped> {
        let progress = Progress { phase, done: 0, total: items.len() };
        self.for_each_after(progress, items, step)
    }

    /// As [`Self::for_each`], for a part of a phase that has come this far.
    pub fn for_each_after<I: Sync, T: Send>(
        &self,
        progress: Progress,
        items: &[I],
        step: impl Fn(&I) -> Result<T, Stopped> + Sync,
    ) -> Result<Vec<T>, Stopped> {
        if !items.is_empty() {
            self.stage.show(progress);
        }
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(progress.done));
        let work = || {
            let mut results = Vec::new();
            loop {
                let position = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(position) else { return Ok(results) };
                results.push((position, step(item)?));
                self.stage.show(Progress { done: done.fetch_add(1, Relaxed) + 1, ..progress });
            }
        };
        let mut results = Vec::new();
        let workers = self.jobs.min(items.len());
        self.is_crowded.store(workers > 1, Relaxed);
        thread::scope(|scope| {
            let workers: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            for worker in workers {
                results.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok(())
        })?;
        self.is_crowded.store(false, Relaxed);
        results.sort_by_key(|&(position, _)| position);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
