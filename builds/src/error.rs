//! What can go wrong in building a version, each with the user's next step.

use std::io;
use std::path::{Path, PathBuf};

use suitescope_classfile::RootError;
use suitescope_os::interrupt::Interrupted;
use suitescope_os::process::StartError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error("cannot use {}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("cannot use the cache folder {}: {source}\nhint: set XDG_CACHE_HOME to a folder that you can write", path.display())]
    Cache { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Root(#[from] RootError),
    #[error(transparent)]
    CannotStart(#[from] StartError),
    #[error(
        "`{typed}` is {reason}\nhint: a version is a project's folder, a git revision, mvn:GROUP:ARTIFACT:VERSION or a .toml file"
    )]
    UnknownVersion { typed: String, reason: String },
    #[error("`git {command}` failed: {message}")]
    Git { command: String, message: String },
    /// A fault in a manifest or in a project's settings.
    #[error("{}:{line}: {message}", file.display())]
    Toml { file: PathBuf, line: usize, message: String },
    #[error(
        "{place} has no pom.xml, Gradle build or suitescope.toml with a `program`\nhint: name the project's folder, describe another kind of build in a .toml file, or use `suitescope run -- COMMAND`"
    )]
    NoBuild { place: String },
    #[error("{} is not a JDK: it has no bin/java\nhint: check --java-home, java-home and JAVA_HOME", home.display())]
    NoJdk { home: PathBuf },
    #[error(
        "{release} publishes no tests jar\nhint: use the release's tag in a clone of its repository instead\nthe whole log is in {}", log.display()
    )]
    NoTestsJar { release: String, log: PathBuf },
    /// A child process failed.
    #[error("{what}\n{ending}\nthe whole log is in {}", log.display())]
    Failed { what: String, ending: String, log: PathBuf },
    #[error("cannot use the build's test filter `{pattern}`: {reason}")]
    Filter { pattern: String, reason: String },
    #[error("{} cannot be on a class path, as its name holds a `:`\nhint: rename it", path.display())]
    ClassPath { path: PathBuf },
}

impl Error {
    /// Whether the user stopped us, which is no fault to report.
    pub fn is_interrupted(&self) -> bool {
        matches!(self, Self::Interrupted(_))
    }
}

/// Names the file that an operation failed on.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|source| Error::File { path: path.into(), source })
    }
}
