//! Tells whether a folder's profile has all that its recordings hold, and adds what it lacks.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use suitescope_collector::merge::merge;
use suitescope_collector::{Known, collect};
use suitescope_profile::{Profile, ProfileFile};
use suitescope_recording::{FOLDER as RECORDINGS, ReadError, committed_length, files_in};

use super::error::Error;
use super::names::{PROFILE, REPLACED, file_name};
use super::ours::Kind;

/// A profile that was merged or updated has more than its folder's recordings, and cannot be made from them again.
pub(super) fn is_made_of(profile: &Profile, files: &[PathBuf]) -> bool {
    let listed = &profile.run.recordings;
    !profile.run.is_amended
        && !listed.is_empty()
        && listed.iter().all(|(name, _)| files.iter().any(|file| file_name(file) == *name))
}

/// Adds the recordings that `earlier` lacks, unless they are of another build, which then takes its place.
pub(super) fn extended(earlier: &Profile, files: &[PathBuf]) -> Result<Profile, Error> {
    let is_new = |file: &&PathBuf| {
        committed_length(file).is_ok_and(|length| !earlier.run.recordings.contains(&(file_name(file), length)))
    };
    let mut fresh = collect(&files.iter().filter(is_new).cloned().collect::<Vec<_>>(), Known::Earlier(earlier))?;
    if fresh.tests.is_empty() {
        return Ok(fresh);
    }
    let Ok(mut both) = merge(&[earlier.clone(), fresh.clone()]) else {
        fresh.run.notices.push("the earlier results are left out: they are of another build".into());
        return Ok(fresh);
    };
    // The profile itself is listed as a source, which keeps `is_made_of` false.
    both.run.recordings = [&[(PROFILE.into(), 0)], &earlier.run.recordings[..], &fresh.run.recordings].concat();
    Ok(both)
}

/// The stored profile, unless there is none or some recording has more than it knows of.
pub(super) fn current_profile(dir: &Path) -> Result<Option<ProfileFile>, Error> {
    let path = dir.join(PROFILE);
    if !path.exists() {
        return Ok(None);
    }
    let profile = ProfileFile::open(&path)?;
    let replaced = replaced_names(dir).unwrap_or_default();
    for file in recordings_in(dir)? {
        let name = file_name(&file);
        if !replaced.lines().any(|old| old == name)
            && !profile.run.recordings.contains(&(name, committed_length(&file)?))
        {
            return Ok(None);
        }
    }
    Ok(Some(profile))
}

/// The recordings that a results folder holds or links to, without a user's other files that end in `.rec`.
pub(super) fn recordings_in(dir: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let mut files = files_in(&dir.join(RECORDINGS))?;
    files.retain(|file| dunce::canonicalize(file).is_ok_and(|target| may_be_recording(&target)));
    Ok(files)
}

/// One that cannot be read counts, so that its reader reports it.
fn may_be_recording(file: &Path) -> bool {
    Kind::Recording.is_at(file) || (file.is_file() && File::open(file).is_err())
}

pub(super) fn holds_only_recordings(dir: &Path) -> io::Result<bool> {
    for entry in fs::read_dir(dir)? {
        let path = entry?.path();
        let is_recordings = path.ends_with(RECORDINGS) && path.is_dir();
        if !is_recordings || fs::read_dir(&path)?.flatten().any(|file| !Kind::Recording.is_at(&file.path())) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn replaced_names(dir: &Path) -> Option<String> {
    let path = dir.join(REPLACED);
    if Kind::Replaced.is_at(&path) { fs::read_to_string(path).ok() } else { None }
}
