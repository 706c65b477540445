//! A jar of woven classes, which is deleted when it is dropped.

use std::path::PathBuf;

use suitescope_builds::{At, Result};
use suitescope_mutation::{Weaving, write_jar};
use tempfile::TempDir;

pub(super) struct WovenJar {
    pub path: PathBuf,
    _folder: TempDir,
}

impl WovenJar {
    pub fn of(weaving: &Weaving) -> Result<Self> {
        let folder = suitescope_builds::scratch()?;
        let path = folder.path().join("woven.jar");
        write_jar(weaving, &path).at(&path)?;
        Ok(Self { path, _folder: folder })
    }
}
