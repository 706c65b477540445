//! Holds git's changed lines against a profile, which must be of the files as they are now.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use suitescope_builds::changes::{self, Changes, Status};
use suitescope_explain::ChangedCoverage;
use suitescope_profile::{Profile, SourceFile, content_hash};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Changes(#[from] changes::Error),
    #[error(
        "{} has changed since the run, so the profile cannot say which of its lines ran\nhint: `suitescope run --impacted` brings the profile up to date",
        .0.display()
    )]
    Stale(PathBuf),
    #[error(
        "{} has changed, but its classes have no line numbers\nhint: compile with -g, or with Maven's and Gradle's default of debug information",
        .0.display()
    )]
    NoLineNumbers(PathBuf),
}

/// Over the lines that differ from the merge base with `revision`. The profile's tests are not needed.
pub fn coverage_since<'p>(profile: &'p Profile, revision: &str) -> Result<ChangedCoverage<'p>, Error> {
    let changes = Changes::of_build(&profile.run.build, revision)?;
    let mut known = HashSet::new();
    for file in &profile.files {
        // A test counts too: after an edit, or once it is deleted, it may no longer run the lines that it did.
        if let Some((path, _)) = changes.of_source(file) {
            known.insert(path);
            check_file(profile, file, path)?;
        } else if let Some(path) = deleted_since_the_run(file, &changes) {
            return Err(Error::Stale(path));
        }
    }
    let mut unknown =
        changes.files.iter().filter(|(path, it)| it.status != Status::Deleted && !known.contains(path.as_path()));
    if let Some((path, _)) = unknown.find(|(path, _)| is_new_source(profile, path)) {
        return Err(Error::Stale(path.clone()));
    }
    Ok(ChangedCoverage::of(profile, |file| changes.of_source(file).map(|(_, change)| |line| change.has_line(line))))
}

fn deleted_since_the_run(file: &SourceFile, changes: &Changes) -> Option<PathBuf> {
    let place = file.place()?;
    let path = dunce::canonicalize(place.root).ok()?.join(place.name);
    changes.files.get(&path).filter(|change| change.status == Status::Deleted).and(Some(path))
}

fn check_file(profile: &Profile, file: &SourceFile, path: &Path) -> Result<(), Error> {
    let is_stale = match &file.found {
        Some((_, hash)) => !fs::read(path).is_ok_and(|bytes| content_hash(&bytes) == *hash),
        None => is_newer_than_the_run(profile, path),
    };
    if is_stale {
        return Err(Error::Stale(path.into()));
    }
    let mut lines = file.methods.iter().flat_map(|&method| &profile.method(method).lines).peekable();
    if lines.peek().is_some() && lines.all(|line| line.number == 0) {
        return Err(Error::NoLineNumbers(path.into()));
    }
    Ok(())
}

/// An older source that the profile lacks has no class, or is not measured on purpose.
fn is_new_source(profile: &Profile, path: &Path) -> bool {
    let roots = profile.run.build.modules.iter().flat_map(|module| &module.program_sources);
    changes::is_source(path)
        && roots.filter_map(|root| dunce::canonicalize(root).ok()).any(|root| path.starts_with(root))
        && !["package-info.java", "module-info.java"].iter().any(|name| path.ends_with(name))
        && is_newer_than_the_run(profile, path)
}

fn is_newer_than_the_run(profile: &Profile, path: &Path) -> bool {
    let started = SystemTime::UNIX_EPOCH + Duration::from_millis(profile.run.started_ms);
    path.metadata().and_then(|metadata| metadata.modified()).is_ok_and(|modified| modified > started)
}
