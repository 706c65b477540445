//! Keeps two commands of one user from writing to one folder at once.
//!
//! A folder cannot be locked, and one with an open file in it cannot be removed, so the lock is on a file elsewhere.

use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

use super::folders::temporary;

/// Creates the folder if need be, and locks it until the answer is dropped. Calls `on_wait` before any wait.
pub fn take(dir: &Path, on_wait: impl FnOnce()) -> io::Result<File> {
    fs::create_dir_all(dir)?;
    let lock = file_for(dir)?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            on_wait();
            lock.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    // The command that we waited for may have been `clean`.
    fs::create_dir_all(dir)?;
    Ok(lock)
}

/// Whether no command is writing there.
pub fn is_free(dir: &Path) -> bool {
    file_for(dir).is_ok_and(|lock| lock.try_lock_shared().is_ok())
}

fn file_for(dir: &Path) -> io::Result<File> {
    let mut hasher = DefaultHasher::new();
    dunce::canonicalize(dir)?.hash(&mut hasher);
    let locks = temporary("suitescope-locks");
    fs::create_dir_all(&locks)?;
    File::options().write(true).create(true).truncate(false).open(locks.join(format!("{:x}", hasher.finish())))
}
