//! What the workers of a pool, and of one batch, share.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::batch::{Batch, Event};
use crate::jvm::Jvm;
use crate::launch::Launch;
use crate::plan::Unit;

/// Where a pool's workers get their JVMs.
pub(crate) struct Supply<'a> {
    pub launch: Launch<'a>,
    /// What each new JVM is told first.
    pub settings: String,
    /// How many JVMs have finished a test.
    pub testing_jvms: AtomicUsize,
    idle: Mutex<Vec<Jvm>>,
}

impl<'a> Supply<'a> {
    pub fn new(launch: Launch<'a>, settings: String) -> Self {
        Self { launch, settings, testing_jvms: AtomicUsize::new(0), idle: Mutex::default() }
    }

    /// A thread that a test left behind may have ended an idle JVM, which must not be held against the next test.
    pub fn take_warm(&self) -> Option<Jvm> {
        let mut idle = locked(&self.idle);
        idle.retain_mut(|jvm| jvm.group.status().is_none());
        idle.pop()
    }

    pub fn keep_warm(&self, jvm: Jvm) {
        locked(&self.idle).push(jvm);
    }

    pub fn into_idle(self) -> Vec<Jvm> {
        self.idle.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A batch that is running.
pub(crate) struct Job<'a> {
    pub supply: &'a Supply<'a>,
    pub batch: Batch<'a>,
    pub on_event: &'a (dyn Fn(Event) + Sync),
    units: Mutex<VecDeque<Unit>>,
}

impl<'a> Job<'a> {
    pub fn new(
        supply: &'a Supply<'a>,
        batch: Batch<'a>,
        units: Vec<Unit>,
        on_event: &'a (dyn Fn(Event) + Sync),
    ) -> Self {
        Self { supply, batch, on_event, units: Mutex::new(units.into()) }
    }

    pub fn next_unit(&self) -> Option<Unit> {
        locked(&self.units).pop_front()
    }

    pub fn units_left(&self) -> usize {
        locked(&self.units).len()
    }

    /// One worker met an error, so the others may stop.
    pub fn abandon(&self) {
        locked(&self.units).clear();
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
