//! Adds up how far the batches of a suite have come.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use suitescope_runner::Event;

/// Tests can end far more often than anybody wants to hear.
const TELL_EVERY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub classes_done: usize,
    pub classes_total: usize,
    pub tests_done: usize,
}

pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

pub(super) struct Meter<'a> {
    on_progress: OnProgress<'a>,
    state: Mutex<State>,
}

struct State {
    progress: Progress,
    told: Instant,
}

impl<'a> Meter<'a> {
    pub fn new(on_progress: OnProgress<'a>) -> Self {
        Self { on_progress, state: Mutex::new(State { progress: Progress::default(), told: Instant::now() }) }
    }

    pub fn follow(&self, event: &Event) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Planned { classes } => state.progress.classes_total += classes,
            Event::Done { classes } => state.progress.classes_done += classes,
            Event::Verdict(verdict) => state.progress.tests_done += usize::from(verdict.method.is_some()),
        }
        if !matches!(event, Event::Verdict(_)) || state.told.elapsed() > TELL_EVERY {
            state.told = Instant::now();
            (self.on_progress)(state.progress);
        }
    }
}
