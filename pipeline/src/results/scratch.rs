//! The folders for a command's passing files, and what a killed command leaves of them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use suitescope_recording::FOLDER as RECORDINGS;
use tempfile::TempDir;

use super::ours::is_random_suffix;
use super::{PROFILE, clean, file_name, recordings_in};

pub(super) const FOLDER: &str = ".scratch";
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

/// Removes what a command left in one of the candidates, and the folder if that was all.
pub(super) fn sweep(folder: &Path) -> io::Result<()> {
    let parts = subfolders(folder);
    for part in &parts {
        let is_notes = is_of_a_run(folder) && part.ends_with(suitescope_notes::FOLDER);
        let is_patched_module = file_name(part).parse::<usize>().is_ok() && holds_only_classes(part);
        if is_notes || is_patched_module {
            fs::remove_dir_all(part)?;
        }
    }
    // Only a killed run's folder ever gets a profile. Any other with one is a results folder that a user keeps here.
    let is_kept = !is_of_a_run(folder) && folder.join(PROFILE).exists();
    if !is_kept && parts.iter().any(|part| part.ends_with(RECORDINGS)) {
        clean::remove_ours(folder)?;
    }
    clean::remove_if_empty(folder);
    Ok(())
}

fn is_of_a_run(folder: &Path) -> bool {
    file_name(folder).starts_with(RUN_PREFIX)
}

/// Without links to folders.
fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()).collect()
}

fn holds_only_classes(folder: &Path) -> bool {
    let fits = |entry: fs::DirEntry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => holds_only_classes(&entry.path()),
        Ok(kind) => kind.is_file() && file_name(&entry.path()).ends_with(".class"),
        Err(_) => false,
    };
    fs::read_dir(folder).is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(fits)))
}
