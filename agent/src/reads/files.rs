//! Which paths can be inputs of the tests: the project's, less the results folder and what this JVM wrote itself.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_recording::{Options, SCRATCH_FOLDER};

use crate::project::Project;
use crate::project::paths::resolved;
use crate::sync::{lock, read, write};

/// Tests can make temporary folders without end.
const MAX_FOLDERS: usize = 4096;

pub struct Files {
    workdir: PathBuf,
    /// `None` where the project lies in it, as the checkout of another version does.
    results: Option<PathBuf>,
    /// Folders that seem to be outside the project, with their links resolved.
    real_folders: Mutex<FxHashMap<PathBuf, PathBuf>>,
    /// What this JVM created or truncated. All below such a folder is its own too.
    written: RwLock<FxHashSet<PathBuf>>,
}

/// A path that the JDK is about to write to.
pub struct Writing {
    path: PathBuf,
    /// `None` if nothing was there.
    length_before: Option<u64>,
}

impl Files {
    pub fn new(options: &Options, workdir: PathBuf) -> Self {
        let dir = resolved(&options.dir);
        let results = match dir.parent() {
            Some(scratch) if scratch.ends_with(SCRATCH_FOLDER) => scratch.with_file_name(""),
            _ => dir,
        };
        let mut roots = options.program.iter().chain(&options.tests);
        let holds_project = workdir.starts_with(&results) || roots.any(|root| resolved(root).starts_with(&results));
        Self {
            workdir,
            results: if holds_project { None } else { Some(results) },
            real_folders: Mutex::default(),
            written: RwLock::default(),
        }
    }

    /// The absolute path, if it can be an input.
    pub fn input(&self, path: &str, project: &Project) -> Option<PathBuf> {
        let mut path = absolute(&self.workdir, path);
        if !project.may_hold(&path) {
            // The project may be reached through a link.
            path = self.real_folder(path.parent()?).join(path.file_name()?);
        }
        let is_result = self.results.as_ref().is_some_and(|results| path.starts_with(results));
        let is_input = project.may_hold(&path) && !is_result && !is_a_tools(&path) && !self.was_written(&path);
        is_input.then_some(path)
    }

    fn real_folder(&self, folder: &Path) -> PathBuf {
        let mut known = lock(&self.real_folders);
        if let Some(real) = known.get(folder) {
            return real.clone();
        }
        if known.len() == MAX_FOLDERS {
            known.clear();
        }
        known.entry(folder.into()).or_insert(resolved(folder)).clone()
    }

    fn was_written(&self, path: &Path) -> bool {
        let written = read(&self.written);
        !written.is_empty() && path.ancestors().any(|part| written.contains(part))
    }

    /// Goes by what became of the file, as the flags for creating and truncating differ between systems.
    pub fn end_writing(&self, writing: Writing) {
        let is_fresh = match (writing.length_before, length_of(&writing.path)) {
            (None, Some(_)) => true,
            (Some(before), Some(after)) => before > 0 && after == 0,
            (_, None) => false,
        };
        if is_fresh {
            write(&self.written).insert(writing.path);
        }
    }
}

impl Writing {
    pub fn begin(path: PathBuf) -> Self {
        Self { length_before: length_of(&path), path }
    }

    pub fn found_a_file(&self) -> bool {
        self.length_before.is_some()
    }
}

fn length_of(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|file| file.len())
}

/// Without `.` and `..`.
fn absolute(workdir: &Path, path: &str) -> PathBuf {
    let mut absolute = if Path::new(path).is_absolute() { PathBuf::with_capacity(path.len()) } else { workdir.into() };
    for component in Path::new(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                absolute.pop();
            }
            other => absolute.push(other),
        }
    }
    absolute
}

/// These are on the class path, so tests ask them for resources, and they have another name in each run.
fn is_a_tools(path: &Path) -> bool {
    let is_booter = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"surefirebooter"));
    is_booter || path.parent().is_some_and(|folder| folder.iter().any(|name| name == ".gradle"))
}
