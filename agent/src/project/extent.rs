//! A folder that holds the whole project, so that reads outside it can be dropped at once.
//!
//! It errs toward too large. The collector, which knows the build, draws the exact line and checks that it lies inside.

use std::path::{Path, PathBuf};
use std::sync::RwLock;

use suitescope_recording::Record;

use crate::log::Log;
use crate::sync::{read, write};

/// What shows that a folder may be the top of a project.
const MARKS: [&str; 6] = [".git", ".mvn", "pom.xml", "settings.gradle", "settings.gradle.kts", "suitescope.toml"];

pub struct Extent(RwLock<PathBuf>);

impl Extent {
    pub fn around(folder: &Path, log: &Log) -> Self {
        Self(RwLock::new(settle_on(folder, log)))
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&*read(&self.0))
    }

    /// Widens it until it holds this path too.
    pub fn take_in(&self, path: &Path, log: &Log) {
        let mut extent = write(&self.0);
        if !path.starts_with(&*extent)
            && let Some(common) = extent.ancestors().find(|folder| path.starts_with(folder))
        {
            *extent = settle_on(common, log);
        }
    }
}

/// Records and returns the outermost marked folder at or above this one; else this one.
fn settle_on(folder: &Path, log: &Log) -> PathBuf {
    let is_marked = |folder: &&Path| MARKS.iter().any(|mark| folder.join(mark).exists());
    let extent = folder.ancestors().filter(is_marked).last().unwrap_or(folder);
    log.append(&Record::Extent(extent.to_string_lossy().into_owned()));
    extent.into()
}
