//! Keeps the latest result of `evolve` in the results folder.

use std::fs;
use std::io;
use std::path::Path;

use serde::Serialize;
use suitescope_classifier::Evolution;
use suitescope_profile::write_whole;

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

pub(super) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    write_whole(path, |out| out.write_all(&serde_json::to_vec(value)?)).map_err(Error::at(path))
}
