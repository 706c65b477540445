//! Tells the four forms of a version apart.

use std::path::{Path, PathBuf};

use crate::error::At;
use crate::git::Revision;
use crate::manifest::Manifest;
use crate::release::Release;
use crate::{Error, Result};

/// One build of a program and its tests, as the user named it.
#[derive(Clone, Debug)]
pub struct Version {
    typed: String,
    name: String,
    pub(crate) form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Folder(PathBuf),
    Revision(Revision),
    Release(Release),
    Manifest(PathBuf),
}

impl Version {
    /// Builds nothing. An existing path wins over a revision of its name, unless `git:` comes first.
    pub fn parse(typed: &str) -> Result<Self> {
        let unknown = |reason: String| Error::UnknownVersion { typed: typed.into(), reason };
        let path = Path::new(typed);
        let (name, form) = if let Some(revision) = typed.strip_prefix("git:") {
            let found = Revision::find(revision)?.map_err(|reason| unknown(format!("unknown: {reason}")))?;
            (revision.into(), Form::Revision(found))
        } else if let Some(coordinates) = typed.strip_prefix("mvn:") {
            let release = Release::parse(coordinates).ok_or_else(|| unknown("not a release's coordinates".into()))?;
            (release.version.clone(), Form::Release(release))
        } else if path.is_dir() {
            (typed.into(), Form::Folder(path.canonicalize().at(path)?))
        } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
            let file = std::path::absolute(path).at(path)?;
            (Manifest::read(&file)?.name(), Form::Manifest(file))
        } else if path.exists() {
            return Err(unknown("a file, but not a .toml file".into()));
        } else {
            let found = Revision::find(typed)?.map_err(|reason| unknown(format!("not a path, and {reason}")))?;
            (typed.into(), Form::Revision(found))
        };
        Ok(Self { typed: typed.into(), name, form })
    }

    /// What results call it: a release's number, a manifest's name, and otherwise what was typed.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn typed(&self) -> &str {
        &self.typed
    }

    pub fn is_called(&self, name: &str) -> bool {
        name == self.typed || name == self.name
    }
}
