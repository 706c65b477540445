//! Runs steps that mostly wait for JVMs, each on a thread of its own.

use std::thread::{self, ScopedJoinHandle};

/// The results are in the order of the items.
pub(crate) fn side_by_side<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    step: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    thread::scope(|scope| {
        let running: Vec<_> = items.into_iter().map(|item| scope.spawn(|| step(item))).collect();
        running.into_iter().map(joined).collect()
    })
}

/// Waits for the thread, and passes its panic on.
pub(crate) fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
