//! Keeps the latest result of `evolve` in the results folder.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use suitescope_classifier::Evolution;

use super::Error;
use crate::results::Results;

pub(super) const FOLDER: &str = "evolve";
const RESULT: &str = "result.json";

/// `None` if `evolve` has stored nothing there.
pub fn load(results: &Results) -> Result<Option<Evolution>, Error> {
    load_from(results.dir())
}

/// As [`load`], for a results folder that is only read.
pub fn load_from(folder: &Path) -> Result<Option<Evolution>, Error> {
    let path = folder.join(FOLDER).join(RESULT);
    match fs::read(&path) {
        Ok(bytes) => serde_json::from_slice(&bytes).map(Some).map_err(|source| Error::Unreadable { path, source }),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(source) => Err(Error::File { path, source }),
    }
}

pub fn save(results: &Results, evolution: &Evolution) -> Result<(), Error> {
    write_json(&results.subfolder(FOLDER)?.join(RESULT), evolution)
}

/// Writes beside `path` and renames, so that a reader sees the old file or the new.
pub(super) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let write = || {
        let shared = std::os::unix::fs::PermissionsExt::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(shared).tempfile_in(path.parent().unwrap_or(path))?;
        file.write_all(&serde_json::to_vec(value)?)?;
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(Error::at(path))
}
