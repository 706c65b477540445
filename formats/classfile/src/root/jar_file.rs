//! A jar's bytes, read so that any number of jars fits the limit on open files.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How many jars of the whole process stay open. The others are opened for each read.
const MOST_HELD: usize = 64;

static HELD: AtomicUsize = AtomicUsize::new(0);

pub(super) enum JarFile {
    Held(File),
    Reopened { path: PathBuf, position: u64 },
}

impl JarFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let has_room = HELD.fetch_update(Relaxed, Relaxed, |held| (held < MOST_HELD).then_some(held + 1)).is_ok();
        Ok(if has_room { Self::Held(file) } else { Self::Reopened { path: path.into(), position: 0 } })
    }

    fn with_file<T>(&mut self, act: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        match self {
            Self::Held(file) => act(file),
            Self::Reopened { path, position } => {
                // `NotFound` would pass for an entry that the jar does not have.
                let mut file = File::open(path).map_err(io::Error::other)?;
                file.seek(SeekFrom::Start(*position))?;
                let answer = act(&mut file)?;
                *position = file.stream_position()?;
                Ok(answer)
            }
        }
    }
}

impl Read for JarFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_file(|file| file.read(buffer))
    }
}

impl Seek for JarFile {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.with_file(|file| file.seek(target))
    }
}

impl Drop for JarFile {
    fn drop(&mut self) {
        if matches!(self, Self::Held(_)) {
            HELD.fetch_sub(1, Relaxed);
        }
    }
}
