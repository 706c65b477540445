//! Keeps two commands from writing to one folder at once.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Creates the folder if need be, and locks it until the answer is dropped. Calls `on_wait` before any wait.
pub fn take(dir: &Path, on_wait: impl FnOnce()) -> io::Result<File> {
    let mut on_wait = Some(on_wait);
    loop {
        fs::create_dir_all(dir)?;
        let folder = File::open(dir)?;
        match folder.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                if let Some(on_wait) = on_wait.take() {
                    on_wait();
                }
                folder.lock().map_err(not_lockable)?;
            }
            Err(TryLockError::Error(error)) => return Err(not_lockable(error)),
        }
        // The command that we waited for may have been `clean`, and a lock on a removed folder keeps nobody out.
        if is_still_at(&folder, dir)? {
            return Ok(folder);
        }
    }
}

/// Whether no command is writing there.
pub fn is_free(dir: &Path) -> bool {
    File::open(dir).is_ok_and(|folder| folder.try_lock_shared().is_ok())
}

fn is_still_at(folder: &File, dir: &Path) -> io::Result<bool> {
    let held = folder.metadata()?;
    match fs::metadata(dir) {
        Ok(named) => Ok(named.dev() == held.dev() && named.ino() == held.ino()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

fn not_lockable(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("it cannot be locked against other commands: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_was_removed_during_the_wait_is_made_again() {
        let parent = tempfile::tempdir().unwrap();
        let dir = parent.path().join("results");
        let cleaner = take(&dir, || {}).unwrap();
        let _waiter = take(&dir, || {
            fs::remove_dir(&dir).unwrap();
            drop(cleaner);
        });
        assert!(dir.is_dir() && !is_free(&dir));
    }
}
