//! The results folder: its lock, its profile, and the recordings behind that.
//!
//! A recording belongs to the profile if the profile lists it, or if it came later. Replacing a run is therefore three
//! safe steps: save the new profile, move its recordings in, and remove the old ones.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use suitescope_collector::{Known, collect};
use suitescope_profile::merge::merge;
use suitescope_profile::{Profile, ProfileFile, StoreError};
use suitescope_recording::{FOLDER as RECORDINGS, ReadError, committed_length, files_in};
use tempfile::TempDir;

use crate::record::Recorder;

const PROFILE: &str = "profile";
/// Lists the recordings of a run that is being replaced, until they are gone.
const REPLACED: &str = "replaced";
const SCRATCH: &str = ".scratch";
/// Marks the scratch folder of a run, which is itself a results folder.
pub(crate) const RUN_PREFIX: &str = "run-";
const IGNORE: (&str, &str) = (".gitignore", "# Written by suitescope\n*\n");
/// Lists the other files and folders that commands made here, so that `clean` removes nothing else.
const OWNED: &str = ".suitescope-files";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {} for results: {source}; name another folder with --dir", path.display())]
    Folder { path: PathBuf, source: io::Error },
    #[error("there is no profile in {}; make one with `suitescope run`, or name its folder with --dir", .0.display())]
    NoProfile(PathBuf),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Recording(#[from] ReadError),
}

/// A results folder, locked against other commands for as long as this lives.
pub struct Results {
    dir: PathBuf,
    _lock: File,
}

impl Results {
    /// Creates the folder if need be. Calls `on_wait` if another command has it, and then waits.
    pub fn open(dir: &Path, on_wait: impl FnOnce()) -> Result<Self, Error> {
        let open = || {
            fs::create_dir_all(dir)?;
            let dir = dir.canonicalize()?;
            // A folder that also holds the user's files must not hide them from git.
            if fs::read_dir(&dir)?.flatten().all(|entry| entry.file_name() == RECORDINGS) {
                fs::write(dir.join(IGNORE.0), IGNORE.1)?;
            }
            let lock = File::open(&dir)?;
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                on_wait();
                lock.lock()?;
            }
            Ok(Self { dir, _lock: lock })
        };
        let results = open().map_err(|source| Error::Folder { path: dir.into(), source })?;
        // Whatever is there was left by a command that was killed.
        let kept = last_run_in_scratch(&results.dir);
        for leftover in scratch_folders(&results.dir).filter(|folder| Some(folder) != kept.as_ref()) {
            let _ = fs::remove_dir_all(leftover);
        }
        Ok(results)
    }

    /// The recordings of a run that was killed before it could save them, as a results folder of their own.
    pub fn killed_run_in(dir: &Path) -> Option<PathBuf> {
        last_run_in_scratch(dir).filter(|_| File::open(dir).is_ok_and(|lock| lock.try_lock_shared().is_ok()))
    }

    /// The profile of a folder, collected first if JVMs have recorded more since. Creates nothing if there is none.
    pub fn profile_in(dir: &Path, on_wait: impl FnOnce()) -> Result<ProfileFile, Error> {
        if !dir.join(PROFILE).exists() && files_in(&dir.join(RECORDINGS))?.is_empty() {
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

    /// The stored profile, if it is whole and has all that was recorded.
    pub fn current(&self) -> Option<Profile> {
        current_profile(&self.dir).ok()??.load().ok()
    }

    /// Makes the profile anew from the folder's recordings.
    pub fn collect(&self) -> Result<Profile, Error> {
        self.finish_replacing().map_err(|source| self.unusable(source))?;
        let path = self.dir.join(PROFILE);
        let earlier = match ProfileFile::open(&path).and_then(|file| file.load()) {
            Err(newer @ StoreError::Newer { .. }) => return Err(newer.into()),
            other => other.ok(),
        };
        let files = files_in(&self.dir.join(RECORDINGS))?;
        let profile = match &earlier {
            Some(earlier) if !is_made_of(earlier, &files) => extended(earlier, &files)?,
            _ => collect(&files, earlier.as_ref().map_or(Known::Nothing, Known::Earlier))?,
        };
        if profile.tests.is_empty() {
            return earlier.ok_or_else(|| Error::NoProfile(self.dir.clone()));
        }
        profile.save(&path)?;
        Ok(profile)
    }

    /// Makes `profile` the folder's, with the recordings that it came from, in place of the earlier run.
    pub fn replace(&self, profile: &Profile, recorder: Option<Recorder>) -> Result<(), Error> {
        let old = files_in(&self.dir.join(RECORDINGS))?;
        let new = recorder.as_ref().map(|recorder| files_in(&recorder.recordings())).transpose()?.unwrap_or_default();
        let names = |files: &[PathBuf]| files.iter().map(|file| file_name(file) + "\n").collect::<String>();
        fs::write(self.dir.join(REPLACED), names(&old)).map_err(|source| self.unusable(source))?;
        if let Err(error) = profile.save(&self.dir.join(PROFILE)) {
            let _ = fs::remove_file(self.dir.join(REPLACED));
            return Err(error.into());
        }
        let swap = || {
            fs::create_dir_all(self.dir.join(RECORDINGS))?;
            new.iter().try_for_each(|file| fs::rename(file, self.dir.join(RECORDINGS).join(file_name(file))))?;
            last_run_in_scratch(&self.dir).map_or(Ok(()), fs::remove_dir_all)?;
            self.finish_replacing()
        };
        swap().map_err(|source| self.unusable(source))
    }

    /// Removes the replaced recordings, unless the profile still lists them because the new one was never saved.
    fn finish_replacing(&self) -> io::Result<()> {
        let Ok(names) = fs::read_to_string(self.dir.join(REPLACED)) else { return Ok(()) };
        if let Ok(profile) = ProfileFile::open(&self.dir.join(PROFILE)) {
            let is_listed = |name: &str| profile.run.recordings.iter().any(|(listed, _)| listed == name);
            for file in files_in(&self.dir.join(RECORDINGS)).unwrap_or_default() {
                if names.lines().any(|name| name == file_name(&file) && !is_listed(name)) {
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
        let parent = self.dir.join(SCRATCH);
        let made = fs::create_dir_all(&parent).and_then(|()| TempDir::with_prefix_in(prefix, parent));
        made.map_err(|source| self.unusable(source))
    }

    /// A folder that is kept between commands, created if need be.
    pub fn subfolder(&self, name: &str) -> Result<PathBuf, Error> {
        let path = self.file(name)?;
        fs::create_dir_all(&path).map_err(|source| self.unusable(source))?;
        Ok(path)
    }

    /// The path for a file that a command keeps here. `clean` removes it, unless it was there before we were.
    pub fn file(&self, name: &str) -> Result<PathBuf, Error> {
        let (path, owned) = (self.dir.join(name), self.owned());
        if !path.exists() && !owned.iter().any(|known| known == name) {
            let list: String = owned.iter().map(String::as_str).chain([name]).flat_map(|name| [name, "\n"]).collect();
            fs::write(self.dir.join(OWNED), list).map_err(|source| self.unusable(source))?;
        }
        Ok(path)
    }

    fn owned(&self) -> Vec<String> {
        let list = fs::read_to_string(self.dir.join(OWNED)).unwrap_or_default();
        let is_plain = |name: &&str| Path::new(name).file_name().is_some_and(|plain| plain == *name);
        list.lines().filter(is_plain).map(String::from).collect()
    }

    /// Removes what suitescope wrote, and the folder itself if that was all.
    pub fn clean(self) -> Result<(), Error> {
        let mut paths = files_in(&self.dir.join(RECORDINGS))?;
        paths.extend(self.owned().iter().map(|name| self.dir.join(name)));
        paths.extend([PROFILE, REPLACED, OWNED, SCRATCH].map(|name| self.dir.join(name)));
        let ignore = self.dir.join(IGNORE.0);
        paths.extend(fs::read_to_string(&ignore).is_ok_and(|text| text == IGNORE.1).then_some(ignore));
        for path in paths {
            match if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) } {
                Err(source) if source.kind() != io::ErrorKind::NotFound => return Err(self.unusable(source)),
                _ => {}
            }
        }
        // These fail, rightly, where the user keeps something else.
        let _ = fs::remove_dir(self.dir.join(RECORDINGS));
        let _ = fs::remove_dir(&self.dir);
        Ok(())
    }

    fn unusable(&self, source: io::Error) -> Error {
        Error::Folder { path: self.dir.clone(), source }
    }
}

/// A profile that was merged or updated has more than its folder's recordings, and cannot be made from them again.
fn is_made_of(profile: &Profile, files: &[PathBuf]) -> bool {
    let listed = &profile.run.recordings;
    !listed.is_empty() && listed.iter().all(|(name, _)| files.iter().any(|file| file_name(file) == *name))
}

/// Adds the recordings that `earlier` lacks, unless they are of another build, which then takes its place.
fn extended(earlier: &Profile, files: &[PathBuf]) -> Result<Profile, Error> {
    let is_new = |file: &&PathBuf| {
        committed_length(file).is_ok_and(|length| !earlier.run.recordings.contains(&(file_name(file), length)))
    };
    let mut fresh = collect(&files.iter().filter(is_new).cloned().collect::<Vec<_>>(), Known::Earlier(earlier))?;
    if fresh.tests.is_empty() {
        return Ok(fresh);
    }
    let Ok(mut both) = merge(&[earlier.clone(), fresh.clone()], &crate::merge::count_lines) else {
        fresh.run.notices.push("the earlier results are left out: they are of another build".into());
        return Ok(fresh);
    };
    // The profile itself is listed as a source, which keeps `is_made_of` false.
    both.run.recordings = [&[(PROFILE.into(), 0)], &earlier.run.recordings[..], &fresh.run.recordings].concat();
    Ok(both)
}

/// The stored profile, unless there is none or some recording has more than it knows of.
fn current_profile(dir: &Path) -> Result<Option<ProfileFile>, Error> {
    let path = dir.join(PROFILE);
    if !path.exists() {
        return Ok(None);
    }
    let profile = ProfileFile::open(&path)?;
    let replaced = fs::read_to_string(dir.join(REPLACED)).unwrap_or_default();
    for file in files_in(&dir.join(RECORDINGS))? {
        let name = file_name(&file);
        if !replaced.lines().any(|old| old == name)
            && !profile.run.recordings.contains(&(name, committed_length(&file)?))
        {
            return Ok(None);
        }
    }
    Ok(Some(profile))
}

fn scratch_folders(dir: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(dir.join(SCRATCH)).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn last_run_in_scratch(dir: &Path) -> Option<PathBuf> {
    let runs = scratch_folders(dir).filter(|folder| file_name(folder).starts_with(RUN_PREFIX));
    let with_last_recording =
        runs.filter_map(|run| Some((file_name(&files_in(&run.join(RECORDINGS)).ok()?.pop()?), run)));
    with_last_recording.max().map(|(_, run)| run)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
