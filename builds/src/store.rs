//! Where logs, our own jars and finished builds are kept.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;

use serde::Serialize;
use serde::de::DeserializeOwned;
use suitescope_profile::write_whole;

use crate::error::At;
use crate::process::{Log, TICK};
use crate::{Result, interrupt, key};

pub(crate) struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder: std::path::absolute(&folder).unwrap_or(folder) }
    }

    pub fn log(&self, name: &str) -> Result<Log> {
        let safe = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-', "_");
        let distinct = if safe == name { safe } else { format!("{safe:.80}-{:.6}", key::short(&name)) };
        Log::create(create(self.folder.join("logs"))?.join(format!("{distinct}.log")))
    }

    /// Writes one of our embedded files out, at a path that changes only with its content.
    pub fn tool(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        // A class path cannot hold a colon.
        let home =
            if self.folder.to_string_lossy().contains(':') { outside(&self.folder) } else { self.folder.clone() };
        let path = create(home.join("tools"))?.join(format!("{:.8}-{name}", blake3::hash(bytes).to_hex().as_str()));
        if !path.exists() {
            write_whole(&path, |out| out.write_all(bytes)).at(&path)?;
        }
        Ok(path)
    }

    /// A folder for one checkout or download, which no other process uses while the entry lives.
    ///
    /// Inside somebody's project, build tools would find that project's files above it, and its licence check would
    /// find ours. So then the folder lies in the user's cache.
    pub fn entry(&self, key: &str) -> Result<Entry> {
        let markers = [".git", ".mvn", "pom.xml", "settings.gradle", "settings.gradle.kts"];
        let is_enclosed = self.folder.ancestors().any(|above| markers.iter().any(|name| above.join(name).exists()));
        let home = if is_enclosed { outside(&self.folder) } else { self.folder.clone() };
        let folder = create(home.join("versions").join(key))?;
        let folder = folder.canonicalize().at(&folder)?;
        let lock = File::create(folder.join("lock")).at(&folder)?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Entry { folder, _lock: lock }),
                Err(TryLockError::WouldBlock) => interrupt::check().map(|()| thread::sleep(TICK))?,
                Err(TryLockError::Error(error)) => return Err(error).at(&folder),
            }
        }
    }
}

pub(crate) struct Entry {
    pub folder: PathBuf,
    _lock: File,
}

impl Entry {
    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder.join(name)).ok()?).ok()
    }

    pub fn save(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.folder.join(name);
        write_whole(&path, |out| out.write_all(&serde_json::to_vec(value)?)).at(&path)
    }

    /// An empty subfolder, whatever an interrupted build left there.
    pub fn fresh(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let folder = self.folder.join(name);
        remove(&folder).at(&folder)?;
        create(folder)
    }
}

/// Removes what a builder with this folder keeps in the user's cache.
pub fn remove_outside(folder: &Path) -> io::Result<()> {
    remove(&outside(&std::path::absolute(folder)?))
}

fn outside(folder: &Path) -> PathBuf {
    dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("suitescope").join(key::short(&folder))
}

fn remove(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}

fn create(folder: PathBuf) -> Result<PathBuf> {
    fs::create_dir_all(&folder).at(&folder).map(|()| folder)
}

/// A folder that is removed with its owner.
pub(crate) fn scratch() -> Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix("suitescope-").tempdir().at(&std::env::temp_dir())
}
