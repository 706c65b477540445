//! The folders for a command's passing files, and what a killed command leaves of them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::names::file_name;
use super::ours::is_random_suffix;
use super::recordings::recordings_in;

pub(super) const FOLDER: &str = suitescope_recording::SCRATCH_FOLDER;
/// Marks the scratch folder of a run, which is itself a results folder.
pub(crate) const RUN_PREFIX: &str = "run-";

pub(super) fn create(dir: &Path, prefix: &str) -> io::Result<TempDir> {
    fs::create_dir_all(dir.join(FOLDER))?;
    TempDir::with_prefix_in(prefix, dir.join(FOLDER))
}

/// The folders with a name that we could have given. A user's may be among them.
pub(super) fn candidates(dir: &Path) -> Vec<PathBuf> {
    let has_our_name = |folder: &PathBuf| {
        let name = file_name(folder);
        is_random_suffix(name.strip_prefix(RUN_PREFIX).unwrap_or(&name))
    };
    subfolders(&dir.join(FOLDER)).into_iter().filter(has_our_name).collect()
}

/// The folder of the run that recorded last.
pub(super) fn last_run(dir: &Path) -> Option<PathBuf> {
    let last_recording = |run: &PathBuf| recordings_in(run).ok()?.last().map(|file| file_name(file));
    let runs = candidates(dir).into_iter().filter(|folder| is_of_a_run(folder));
    runs.filter(|run| last_recording(run).is_some()).max_by_key(last_recording)
}

pub(super) fn is_of_a_run(folder: &Path) -> bool {
    file_name(folder).starts_with(RUN_PREFIX)
}

/// Without links to folders.
pub(super) fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()).collect()
}
