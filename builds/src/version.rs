//! Tells the four forms of a version apart.

use std::path::{Path, PathBuf};

use crate::error::At;
use crate::git::Revision;
use crate::manifest::Manifest;
use crate::release::Release;
use crate::{Error, Result};

/// How much of a commit's id names it to the user.
const SHORT_COMMIT: usize = 10;

/// One build of a program and its tests, as the user named it.
#[derive(Clone, Debug)]
pub struct Version {
    typed: String,
    name: String,
    pub(crate) form: Form,
    /// For a revision, the name of the `.toml` file that describes it, in place of the build that its folder has.
    pub(crate) manifest: Option<PathBuf>,
}

/// Paths are absolute, as builds run in other folders.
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
            (typed.into(), Form::Folder(dunce::canonicalize(path).at(path)?))
        } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
            let file = std::path::absolute(path).at(path)?;
            (Manifest::read(&file)?.name(), Form::Manifest(file))
        } else if path.exists() {
            return Err(unknown("a file, but not a .toml file".into()));
        } else {
            let found = Revision::find(typed)?.map_err(|reason| unknown(format!("not a path, and {reason}")))?;
            (typed.into(), Form::Revision(found))
        };
        Ok(Self { typed: typed.into(), name, form, manifest: None })
    }

    /// What results call it: a release's number, a manifest's name, and otherwise what was typed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The project's folder, for a version that was given as one.
    pub fn folder(&self) -> Option<&Path> {
        match &self.form {
            Form::Folder(folder) => Some(folder),
            _ => None,
        }
    }

    /// The same project at a commit of its repository. `None` for a release, and for a `.toml` file that builds nothing.
    pub fn at_commit(&self, commit: &str) -> Result<Option<Self>> {
        let (folder, manifest) = match &self.form {
            Form::Folder(folder) => (folder.as_path(), None),
            Form::Manifest(file) if Manifest::read(file)?.has_build_step() => {
                (file.parent().unwrap_or(file), file.file_name().map(PathBuf::from))
            }
            Form::Revision(_) => (Path::new("."), None),
            Form::Manifest(_) | Form::Release(_) => return Ok(None),
        };
        let name: String = commit.chars().take(SHORT_COMMIT).collect();
        let version = |revision| Self { typed: name.clone(), name, form: Form::Revision(revision), manifest };
        Ok(Revision::find_in(folder, commit)?.ok().map(version))
    }

    /// The folder or the `.toml` file, for a version that was given as one.
    pub fn path(&self) -> Option<&Path> {
        match &self.form {
            Form::Folder(path) | Form::Manifest(path) => Some(path),
            Form::Revision(_) | Form::Release(_) => None,
        }
    }

    pub(crate) fn typed(&self) -> &str {
        &self.typed
    }

    /// Flags such as `--java-home` may name a version either way.
    pub fn is_called(&self, name: &str) -> bool {
        name == self.typed || name == self.name
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_release_goes_by_its_number_or_as_typed() {
        let version = Version::parse("mvn:com.acme:shop:1.4").unwrap();
        assert_eq!((version.name(), version.folder()), ("1.4", None));
        assert!(version.is_called("mvn:com.acme:shop:1.4") && !version.is_called("shop"));
    }

    #[test]
    fn coordinates_are_three_plain_words() {
        for typed in ["mvn:a:b", "mvn:a:b:1:tests", "mvn:a:b:../1", "mvn:a:<b>:1"] {
            assert!(matches!(Version::parse(typed), Err(Error::UnknownVersion { .. })), "{typed}");
        }
    }

    #[test]
    fn a_folder_is_a_folder_whatever_its_ending() {
        let parent = tempfile::tempdir().unwrap();
        let folder = dunce::canonicalize(parent.path()).unwrap().join("v.toml");
        fs::create_dir(&folder).unwrap();
        assert_eq!(Version::parse(folder.to_str().unwrap()).unwrap().folder(), Some(folder.as_path()));
    }

    #[test]
    fn a_file_is_a_version_only_as_a_manifest() {
        let folder = tempfile::tempdir().unwrap();
        let parse = |name: &str| {
            fs::write(folder.path().join(name), "name = 'old'\nprogram = []\ntests = []").unwrap();
            Version::parse(folder.path().join(name).to_str().unwrap())
        };
        assert_eq!(parse("v.TOML").unwrap().name(), "old");
        assert!(parse("v.txt").unwrap_err().to_string().contains("not a .toml file"));
    }
}
