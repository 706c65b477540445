//! Keeps finished runs and pairs under keys made from their content, so that an interrupted history resumes.
//!
//! Only what is whole is kept: a run that was cut short would otherwise outlive its cause.

use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use suitescope_classifier::Pair;
use suitescope_profile::{Profile, ProfileFile};

use super::Error;
use crate::results::{EVOLVE_CACHE, sealed};
use crate::run::Tools;

/// Part of every key. Entries from before generation 2 may be of incomplete runs.
const GENERATION: u32 = 2;

pub(super) struct Cache {
    folder: PathBuf,
    /// Tells this program from another release or build of it, which may classify differently.
    program_size: u64,
}

impl Cache {
    pub fn open(tools: &Tools) -> Result<Self, Error> {
        let folder = tools.results.subfolder(EVOLVE_CACHE)?;
        let program_size = std::env::current_exe().and_then(fs::metadata).map_or(0, |program| program.len());
        Ok(Self { folder, program_size })
    }

    /// An entry that cannot be read is made again.
    pub fn run(&self, key: &impl Serialize, make: impl FnOnce() -> Result<Profile, Error>) -> Result<Profile, Error> {
        let path = self.path(key, "profile");
        if let Ok(profile) = ProfileFile::open(&path).and_then(|file| file.load()) {
            return Ok(profile);
        }
        let profile = make()?;
        if profile.run.incomplete.is_empty() && !profile.tests.is_empty() {
            profile.save(&path)?;
        }
        Ok(profile)
    }

    pub fn pair(&self, key: &impl Serialize, make: impl FnOnce() -> Result<Pair, Error>) -> Result<Pair, Error> {
        let path = self.path(&(key, self.program_size), "json");
        if let Some(pair) = fs::read(&path).ok().and_then(|bytes| sealed::open(&bytes)) {
            return Ok(pair);
        }
        let pair = make()?;
        if pair.is_conclusive() {
            sealed::write(&path, &pair).map_err(Error::at(&path))?;
        }
        Ok(pair)
    }

    fn path(&self, key: &impl Serialize, extension: &str) -> PathBuf {
        let name = suitescope_builds::key::of(&(key, env!("CARGO_PKG_VERSION"), GENERATION));
        self.folder.join(format!("{name}.{extension}"))
    }
}
