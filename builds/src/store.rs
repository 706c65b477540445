//! Where logs, our own jars and finished builds are kept.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;

use serde::Serialize;
use serde::de::DeserializeOwned;
use suitescope_os::process::TICK;
use suitescope_os::{folders, interrupt, java};
use suitescope_profile::write_whole;

use crate::error::At;
use crate::log::Log;
use crate::{Error, Result, key};

pub(crate) const LOGS: &str = "logs";
pub(crate) const TOOLS: &str = "tools";
pub(crate) const VERSIONS: &str = "versions";
pub(crate) const LOCK: &str = "lock";

/// The `builds` part of a results folder.
pub(crate) struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder: std::path::absolute(&folder).unwrap_or(folder) }
    }

    /// A new, empty log. The name may be any text of the user's.
    pub fn log(&self, name: &str) -> Result<Log> {
        let safe = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-', "_");
        // `a/b` and `a_b` must not share a log.
        let distinct = if safe == name { safe } else { format!("{safe:.80}-{:.6}", key::short(&name)) };
        let folder = create(self.folder.join(LOGS))?;
        let mut path = folder.join(format!("{distinct}.log"));
        // A user's file may have the name.
        let mut number = 1;
        while fs::symlink_metadata(&path).is_ok() && !Log::is_at(&path) {
            number += 1;
            path = folder.join(format!("{distinct}-{number}.log"));
        }
        Log::create(path)
    }

    /// The log of building the version that the user typed so.
    pub fn build_log(&self, typed: &str) -> Result<Log> {
        self.log(&format!("build-{typed}"))
    }

    /// Writes one of our embedded files out, at a path that changes only with its content.
    pub fn tool(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let fits_a_class_path = !self.folder.to_string_lossy().contains(java::PATH_SEPARATOR);
        let folder = if fits_a_class_path { create(self.folder.join(TOOLS))? } else { self.create_outside(TOOLS)? };
        let path = folder.join(format!("{}-{name}", tool_hash(bytes)));
        if !fs::read(&path).is_ok_and(|found| found == bytes) {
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
        let name = format!("{VERSIONS}/{key}");
        let folder = if is_enclosed { self.create_outside(&name)? } else { create(self.folder.join(name))? };
        let folder = dunce::canonicalize(&folder).at(&folder)?;
        let lock = File::create(folder.join(LOCK)).map_err(|source| {
            let path = folder.clone();
            if is_enclosed { Error::Cache { path, source } } else { Error::File { path, source } }
        })?;
        // A blocking lock would not notice Ctrl-C.
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Entry { folder, _lock: lock }),
                Err(TryLockError::WouldBlock) => {
                    interrupt::check()?;
                    thread::sleep(TICK);
                }
                Err(TryLockError::Error(error)) => return Err(error).at(&folder),
            }
        }
    }

    fn create_outside(&self, name: &str) -> Result<PathBuf> {
        let path = outside(&self.folder).join(name);
        match fs::create_dir_all(&path) {
            Ok(()) => Ok(path),
            Err(source) => Err(Error::Cache { path, source }),
        }
    }
}

/// The folder of one checkout or download, locked.
pub(crate) struct Entry {
    pub folder: PathBuf,
    _lock: File,
}

impl Entry {
    /// `None` for a damaged file too, which only costs a new build.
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

/// The start of an embedded file's name.
pub(crate) fn tool_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..8].into()
}

/// Where a store with this folder keeps things in the user's cache.
pub(crate) fn outside(folder: &Path) -> PathBuf {
    folders::cache().join(key::short(&folder.to_string_lossy()))
}

pub(crate) fn remove(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}

fn create(folder: PathBuf) -> Result<PathBuf> {
    fs::create_dir_all(&folder).at(&folder)?;
    Ok(folder)
}

/// A folder that is removed with its owner.
pub fn scratch() -> Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix("suitescope-").tempdir().at(&std::env::temp_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_goes_beside_a_users_file_and_over_an_earlier_log() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path().into());
        let users = store.log("tests").unwrap().path().to_owned();
        fs::write(&users, "mine").unwrap();
        for _ in 0..2 {
            assert!(store.log("tests").unwrap().path().ends_with("tests-2.log"));
        }
        assert_eq!(fs::read_to_string(users).unwrap(), "mine");
    }

    #[test]
    fn an_emptied_tool_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path().into());
        fs::write(store.tool("runner.jar", b"jar").unwrap(), "").unwrap();
        assert_eq!(fs::read(store.tool("runner.jar", b"jar").unwrap()).unwrap(), b"jar");
    }
}
