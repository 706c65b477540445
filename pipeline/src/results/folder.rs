//! Opens a results folder, and reads and replaces its profile.
//!
//! A recording belongs to the profile if the profile lists it, or if it came later. Replacing a run is therefore three
//! safe steps: save the new profile, move its recordings in, and remove the old ones.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use suitescope_collector::{Known, collect};
use suitescope_os::lock;
use suitescope_profile::{Profile, ProfileFile, StoreError, write_whole};
use suitescope_recording::FOLDER as RECORDINGS;
use tempfile::TempDir;

use super::error::Error;
use super::names::{GIT_IGNORE, PROFILE, REPLACED, file_name};
use super::ours::{self, Kind};
use super::recordings::{current_profile, extended, holds_only_recordings, is_made_of, recordings_in, replaced_names};
use super::{clean, passes, scratch};

/// A results folder, locked against other commands for as long as this lives.
pub struct Results {
    dir: PathBuf,
    /// The user named it through a symbolic link, which must go on leading somewhere.
    is_linked: bool,
    _lock: File,
}

impl Results {
    /// Creates the folder if need be. Calls `on_wait` if another command has it, and then waits.
    pub fn open(dir: &Path, on_wait: impl FnOnce()) -> Result<Self, Error> {
        let open = || {
            let lock = lock::take(dir, on_wait)?;
            let is_linked = dir.components().as_path().is_symlink();
            let results = Self { dir: dunce::canonicalize(dir)?, is_linked, _lock: lock };
            // A folder that also holds the user's files must not hide them from git.
            if holds_only_recordings(&results.dir)? {
                write_whole(&results.dir.join(GIT_IGNORE), |out| out.write_all(ours::IGNORE_ALL.as_bytes()))?;
            }
            Ok(results)
        };
        let results = open().map_err(|source| Error::Folder { path: dir.into(), source })?;
        let kept = scratch::last_run(&results.dir);
        for leftover in scratch::candidates(&results.dir).iter().filter(|&folder| Some(folder) != kept.as_ref()) {
            // What cannot be removed only takes up room, and `clean` reports it.
            let _ = clean::sweep(leftover);
        }
        Ok(results)
    }

    /// The recordings of a run that was killed before it could save them, as a results folder of their own.
    pub fn killed_run_in(dir: &Path) -> Option<PathBuf> {
        if lock::is_free(dir) { scratch::last_run(dir) } else { None }
    }

    /// The profile of a folder, collected first if JVMs have recorded more since. Creates nothing if there is none.
    pub fn profile_in(dir: &Path, on_wait: impl FnOnce()) -> Result<ProfileFile, Error> {
        if !dir.join(PROFILE).exists() && recordings_in(dir)?.is_empty() {
            return Err(Error::NoProfile(dir.into()));
        }
        match current_profile(dir)? {
            Some(profile) => Ok(profile),
            None => Self::open(dir, on_wait)?.profile(),
        }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// As [`Self::profile_in`], for a command that holds the folder.
    pub fn profile(&self) -> Result<ProfileFile, Error> {
        if current_profile(&self.dir)?.is_none() {
            self.collect()?;
        }
        Ok(ProfileFile::open(&self.dir.join(PROFILE))?)
    }

    /// The stored profile as it is, if it can be opened.
    pub(crate) fn stored(&self) -> Option<ProfileFile> {
        ProfileFile::open(&self.dir.join(PROFILE)).ok()
    }

    /// The stored profile, if it is whole and has all that was recorded.
    pub fn current(&self) -> Option<Profile> {
        current_profile(&self.dir).ok()??.load().ok()
    }

    /// Makes the profile anew from the folder's recordings.
    pub fn collect(&self) -> Result<Profile, Error> {
        if let Some(profile) = self.collect_expected_run()? {
            return Ok(profile);
        }
        self.finish_replacing().map_err(|source| self.unusable(source))?;
        let path = self.file(PROFILE, Kind::Profile)?;
        let earlier = match ProfileFile::open(&path).and_then(|file| file.load()) {
            Err(newer @ StoreError::Newer { .. }) => return Err(newer.into()),
            other => other.ok(),
        };
        let files = recordings_in(&self.dir)?;
        let profile = match &earlier {
            Some(earlier) if !is_made_of(earlier, &files) => extended(earlier, &files)?,
            _ => collect(&files, earlier.as_ref().map_or(Known::Nothing, Known::Earlier))?,
        };
        if profile.tests.is_empty() {
            return earlier.ok_or_else(|| Error::NoProfile(self.dir.clone()));
        }
        self.save(&profile)?;
        Ok(profile)
    }

    /// Has the recordings that come from now on replace the folder's run, rather than add to it. Until one does, it stays.
    pub fn expect_new_run(&self) -> Result<(), Error> {
        self.check_replaceable()?;
        if !recordings_in(&self.dir)?.is_empty() {
            self.profile()?;
        }
        self.list_as_replaced()
    }

    /// The run that [`Self::expect_new_run`] made room for, saved, if it has come.
    fn collect_expected_run(&self) -> Result<Option<Profile>, Error> {
        let (Some(replaced), Some(stored)) = (replaced_names(&self.dir), self.stored()) else { return Ok(None) };
        let is_replaced = |name: &str| replaced.lines().any(|old| old == name);
        if !stored.run.recordings.iter().any(|(name, _)| is_replaced(name)) {
            return Ok(None);
        }
        let mut new = recordings_in(&self.dir)?;
        new.retain(|file| !is_replaced(&file_name(file)));
        let profile = collect(&new, Known::Nothing)?;
        if profile.tests.is_empty() {
            return Ok(None);
        }
        self.save(&profile)?;
        self.finish_replacing().map_err(|source| self.unusable(source))?;
        Ok(Some(profile))
    }

    fn list_as_replaced(&self) -> Result<(), Error> {
        let old = recordings_in(&self.dir)?;
        if old.is_empty() {
            return Ok(());
        }
        let names: String = old.iter().map(|file| file_name(file) + "\n").collect();
        let listed = write_whole(&self.dir.join(REPLACED), |out| out.write_all(names.as_bytes()));
        listed.map_err(|source| self.unusable(source))
    }

    /// Fails if [`Self::replace`] would have to remove a user's file. A run asks before it starts.
    pub fn check_replaceable(&self) -> Result<(), Error> {
        self.file(PROFILE, Kind::Profile)?;
        self.file(REPLACED, Kind::Replaced)?;
        match recordings_in(&self.dir)?.into_iter().find(|file| file.is_symlink()) {
            Some(link) => Err(Error::Foreign(link)),
            None => Ok(()),
        }
    }

    /// Makes `profile` the folder's, with the `new` recordings that it came from, in place of the earlier run.
    pub fn replace(&self, profile: &Profile, new: &[PathBuf]) -> Result<(), Error> {
        self.check_replaceable()?;
        self.list_as_replaced()?;
        if let Err(error) = self.save(profile) {
            let _ = fs::remove_file(self.dir.join(REPLACED));
            return Err(error.into());
        }
        let swap = || {
            fs::create_dir_all(self.dir.join(RECORDINGS))?;
            new.iter().try_for_each(|file| fs::rename(file, self.dir.join(RECORDINGS).join(file_name(file))))?;
            scratch::last_run(&self.dir).map_or(Ok(()), |killed| clean::sweep(&killed))?;
            self.finish_replacing()
        };
        swap().map_err(|source| self.unusable(source))
    }

    fn save(&self, profile: &Profile) -> Result<(), StoreError> {
        // It stays mapped when the new one is renamed over it.
        let old = self.stored();
        profile.save(&self.dir.join(PROFILE))?;
        if let Some(old) = old {
            passes::follow(&self.dir, &old, profile);
        }
        Ok(())
    }

    /// Removes the replaced recordings, unless the profile still lists them because the new one was never saved.
    fn finish_replacing(&self) -> io::Result<()> {
        let Some(names) = replaced_names(&self.dir) else { return Ok(()) };
        if let Ok(profile) = ProfileFile::open(&self.dir.join(PROFILE)) {
            let is_listed = |name: &str| profile.run.recordings.iter().any(|(listed, _)| listed == name);
            for file in recordings_in(&self.dir).unwrap_or_default() {
                let is_replaced = names.lines().any(|name| name == file_name(&file) && !is_listed(name));
                if is_replaced && Kind::Recording.is_at(&file) {
                    fs::remove_file(file)?;
                }
            }
        }
        fs::remove_file(self.dir.join(REPLACED))
    }

    /// A folder for one command's passing files, removed when dropped.
    pub fn scratch(&self) -> Result<TempDir, Error> {
        self.scratch_named("")
    }

    pub(crate) fn scratch_named(&self, prefix: &str) -> Result<TempDir, Error> {
        scratch::create(&self.dir, prefix).map_err(|source| self.unusable(source))
    }

    /// A folder that is kept between commands, created if need be.
    pub fn subfolder(&self, name: &str) -> Result<PathBuf, Error> {
        let path = self.dir.join(name);
        match fs::create_dir_all(&path) {
            Ok(()) => Ok(path),
            Err(source) => Err(Error::Folder { path, source }),
        }
    }

    /// The path at which to write a file of this kind, unless a user's file is there.
    pub fn file(&self, name: &str, kind: Kind) -> Result<PathBuf, Error> {
        let path = self.dir.join(name);
        let is_taken = fs::symlink_metadata(&path).is_ok() && !kind.is_at(&path);
        if is_taken { Err(Error::Foreign(path)) } else { Ok(path) }
    }

    /// Removes what suitescope wrote, and the folder itself if that was all.
    pub fn clean(self) -> Result<(), Error> {
        clean::remove_ours(&self.dir).map_err(|source| self.unusable(source))?;
        if !self.is_linked {
            clean::remove_if_empty(&self.dir);
        }
        Ok(())
    }

    fn unusable(&self, source: io::Error) -> Error {
        Error::Folder { path: self.dir.clone(), source }
    }
}
