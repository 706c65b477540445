//! Keeps the whole process to one busy test JVM per core, first come, first served.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use suitescope_builds::Result;
use suitescope_os::interrupt;

struct Queue {
    /// Tickets handed out so far.
    asked: usize,
    /// Slots given back so far.
    returned: usize,
    /// JVMs that are asleep, and have given their slots back meanwhile.
    loans: usize,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { asked: 0, returned: 0, loans: 0 });
static FREED: Condvar = Condvar::new();

/// The right to run one JVM.
pub(crate) struct Slot(());

impl Slot {
    pub fn wait() -> Result<Self> {
        let (mut queue, cores) = (queue(), cores());
        let ticket = queue.asked;
        queue.asked += 1;
        drop(FREED.wait_while(queue, |queue| ticket >= queue.returned + cores));
        let slot = Self(());
        interrupt::check()?;
        Ok(slot)
    }

    /// A slot that nobody is waiting for.
    pub fn spare() -> Option<Self> {
        let mut queue = queue();
        (queue.asked < queue.returned + cores()).then(|| {
            queue.asked += 1;
            Self(())
        })
    }
}

/// The right to keep a JVM that needs no core. There are only as many as cores, since each still needs memory.
pub(crate) struct Loan(());

impl Loan {
    pub fn spare() -> Option<Self> {
        let mut queue = queue();
        (queue.loans < cores()).then(|| {
            queue.loans += 1;
            Self(())
        })
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        queue().loans -= 1;
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        queue().returned += 1;
        FREED.notify_all();
    }
}

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}
