//! The ledger while workers write to it. It is saved as they go, so that a kill loses little, and it tells of progress.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use suitescope_mutants::TestNumber;

use super::error::Error;
use super::ledger::Ledger;
use super::memory::Memory;
use super::request::{Progress, Request};
use super::subject::Subject;
use crate::results::{Kept, Results};

/// It is saved this often, unless that would take more than a small share of the time.
const SAVE_EVERY: Duration = Duration::from_secs(1);
const WORK_PER_SAVE: u32 = 30;
/// A test gets more isolation for good once it has failed this often with no mutant in a warm JVM.
const MOST_DISTURBANCES: u32 = 3;

pub(super) struct Journal<'a> {
    /// `None` if nothing is to be remembered.
    results: Option<&'a Results>,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    wanted: usize,
    state: Mutex<State>,
}

struct State {
    memory: Memory,
    next_save: Instant,
    disturbances: HashMap<TestNumber, u32>,
    /// By mutant: whether it has its status.
    is_done: Vec<bool>,
    done: usize,
    untried: usize,
}

impl<'a> Journal<'a> {
    pub fn open(subject: &Subject, request: &Request<'a>, results: &'a Results) -> Result<Self, Error> {
        let mut memory = Memory::empty(subject, request.profile);
        if request.remembers {
            Memory::check_replaceable(results)?;
            // One that is damaged, or of another release, only costs time.
            if let Ok(Some(earlier)) = Memory::load(results.dir()) {
                memory.recall(earlier, subject);
            }
        }
        let (next_save, is_done) = (Instant::now() + SAVE_EVERY, vec![false; subject.is_wanted.len()]);
        Ok(Self {
            results: request.remembers.then_some(results),
            on_progress: request.on_progress,
            wanted: subject.is_wanted.iter().filter(|&&is_wanted| is_wanted).count(),
            state: Mutex::new(State { memory, next_save, disturbances: HashMap::new(), is_done, done: 0, untried: 0 }),
        })
    }

    pub fn read<T>(&self, look: impl FnOnce(&Ledger) -> T) -> T {
        look(&self.state().memory.ledger)
    }

    pub fn write(&self, change: impl FnOnce(&mut Ledger)) -> Result<(), Error> {
        let (mut state, start) = (self.state(), Instant::now());
        change(&mut state.memory.ledger);
        if let Some(results) = self.results.filter(|_| start >= state.next_save) {
            state.memory.save(results)?;
            state.next_save = Instant::now() + SAVE_EVERY.max(start.elapsed() * WORK_PER_SAVE);
        }
        Ok(())
    }

    pub fn note_disturbance(&self, test: TestNumber) {
        let state = &mut *self.state();
        let count = state.disturbances.entry(test).or_default();
        *count += 1;
        if count.is_multiple_of(MOST_DISTURBANCES)
            && let Some(baseline) = &mut state.memory.ledger.baselines[test as usize]
        {
            baseline.isolation = baseline.isolation.for_disturbed();
        }
    }

    /// These mutants have their statuses, for which they have just been tried or not.
    pub fn note_done(&self, mutants: impl IntoIterator<Item = usize>, were_tried: bool) {
        let mut state = self.state();
        for mutant in mutants {
            if !std::mem::replace(&mut state.is_done[mutant], true) {
                state.done += 1;
                state.untried += usize::from(!were_tried);
            }
        }
        (self.on_progress)(Progress::Judging { done: state.done, total: self.wanted, remembered: state.untried });
    }

    pub fn close(self) -> Result<Ledger, Error> {
        let memory = self.state.into_inner().unwrap_or_else(PoisonError::into_inner).memory;
        if let Some(results) = self.results {
            memory.save(results)?;
        }
        Ok(memory.ledger)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
