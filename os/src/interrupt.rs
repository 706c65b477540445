//! Turns Ctrl-C and its kin into a flag, so that whoever waits for a child process can end it and keep what is finished.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use crate::platform::signals::CAUGHT;

/// The user asked us to stop.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

static SIGNAL: OnceLock<Arc<AtomicUsize>> = OnceLock::new();

/// From here on these signals no longer end this process: calls that wait return [`Interrupted`] instead.
pub fn install() {
    SIGNAL.get_or_init(|| {
        let flag = Arc::new(AtomicUsize::new(0));
        for signal in CAUGHT {
            signal_hook::flag::register_usize(signal, Arc::clone(&flag), signal as usize)
                .expect("these signals can be caught");
        }
        flag
    });
}

/// The signal that arrived, if one did.
pub(crate) fn signal() -> Option<i32> {
    SIGNAL.get().map(|flag| flag.load(Ordering::Relaxed) as i32).filter(|&signal| signal != 0)
}

/// Forgets a signal that has been dealt with.
pub(crate) fn clear() {
    if let Some(flag) = SIGNAL.get() {
        flag.store(0, Ordering::Relaxed);
    }
}

/// What a shell reports for a command that this signal ended.
pub fn exit_code() -> Option<u8> {
    signal().map(|signal| 128 + signal as u8)
}

/// Fails once a signal has arrived. Every wait calls this.
pub fn check() -> Result<(), Interrupted> {
    if signal().is_some() { Err(Interrupted) } else { Ok(()) }
}
