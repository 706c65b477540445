//! The folder that a diff's paths start from.

use std::path::{Path, PathBuf};

use suitescope_profile::Run;

use crate::diff::{Diff, FileChange};

pub struct Root(PathBuf);

impl Root {
    /// The project's folder; or, where test sources lie outside that, the nearest folder above that holds them too.
    pub fn of(run: &Run) -> Self {
        let start = run.origin.as_ref().map_or_else(|| run.build.root(), |origin| origin.path.clone());
        let sources = || run.build.modules.iter().flat_map(|module| &module.test_sources);
        let holder = start.ancestors().find(|folder| sources().all(|source| source.starts_with(folder)));
        Self(holder.unwrap_or(&start).into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// With `/` between its parts on every platform.
    pub fn relative(&self, file: &Path) -> String {
        let parts = file.strip_prefix(&self.0).unwrap_or(file).iter().map(|part| part.to_string_lossy());
        parts.collect::<Vec<_>>().join("/")
    }

    pub fn diff(&self, changes: &[FileChange]) -> Diff {
        let mut diff = Diff::default();
        for change in changes {
            diff.add(&self.relative(&change.file), change);
        }
        diff
    }
}
