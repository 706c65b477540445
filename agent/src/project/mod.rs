//! Tells the project's classes from libraries and generated code, and its tests from its program.

mod extent;
mod layout;
mod locate;
mod noted;
mod output;
pub mod paths;
mod root;
mod roots;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use dashmap::DashMap;
use extent::Extent;
pub use locate::Found;
use noted::Noted;
use output::Output;
use paths::{resolved, split};
use root::ProjectRoot;
use roots::Roots;
use rustc_hash::FxBuildHasher;
use suitescope_classfile::{class_folders, text};
use suitescope_os::in_jvm::file_of_url;
use suitescope_recording::{Bypass, Options, Record};

use crate::log::Log;
use crate::sync::lock;

/// Where a class's code source says that it came from.
#[derive(Clone)]
pub enum Origin {
    /// One of the project's roots.
    Root(u32),
    /// A jar that the build packed from the project's folders, perhaps with libraries shaded into it.
    Packed(Arc<ProjectRoot>),
    /// Some other folder or jar.
    Elsewhere,
    /// It has no code source, or one that is no file.
    Unknown,
}

/// What is known of a code source.
pub struct CodeSource {
    pub origin: Origin,
    /// Whether it is a root of tests, and no class came from it before.
    pub is_new_test_root: bool,
}

/// The project as far as this JVM has come to know it.
pub struct Project {
    extent: Extent,
    roots: Mutex<Roots>,
    noted: Mutex<Noted>,
    /// By the path of a code source's URL.
    origins: DashMap<String, Origin, FxBuildHasher>,
    /// Whether the options left the program, and the tests, for the agent to find.
    finds_program: bool,
    finds_tests: bool,
    started: SystemTime,
}

impl Project {
    pub fn new(options: &Options, log: &Log) -> Result<Self, String> {
        let extent = Extent::around(&resolved(Path::new(".")), log);
        let mut roots = Roots::default();
        // Tests first, as on a class path.
        for (paths, is_tests) in [(&options.tests, true), (&options.program, false)] {
            for path in paths {
                let path = resolved(path);
                extent.take_in(&path, log);
                roots.add(&path, is_tests, log).map_err(|error| error.to_string())?;
            }
        }
        Ok(Self {
            extent,
            roots: Mutex::new(roots),
            noted: Mutex::new(Noted::in_folder(resolved(&options.dir.join(suitescope_notes::FOLDER)))),
            origins: DashMap::default(),
            finds_program: options.program.is_empty(),
            finds_tests: options.tests.is_empty(),
            started: SystemTime::now(),
        })
    }

    /// Whether class paths can add to the roots that the options name.
    pub fn finds_roots(&self) -> bool {
        self.finds_program || self.finds_tests
    }

    /// Takes in what an entry of a class path shows of the project. Returns whether the entry is the build's own output.
    pub fn discover(&self, entry: &Path, log: &Log) -> bool {
        let entry = resolved(entry);
        let mut noted = lock(&self.noted);
        // Maven's own JVM starts before there is any note.
        for output in noted.catch_up() {
            if self.finds_program {
                for folder in class_folders(&output) {
                    lock(&self.roots).add_other(&folder);
                }
            }
        }
        for path in noted.take_new_paths() {
            self.extent.take_in(&path, log);
        }
        let outputs = noted.roots_around(&entry).unwrap_or_else(|| self.guess_roots_around(&entry));
        lock(&self.roots).look_again(&entry);
        for Output { path, is_tests } in &outputs {
            self.extent.take_in(path, log);
            lock(&self.roots).look_again(path);
            let is_sought = if *is_tests { self.finds_tests } else { self.finds_program };
            if is_sought && let Err(error) = lock(&self.roots).add(path, *is_tests, log) {
                log.notice(error);
            }
        }
        !outputs.is_empty() || noted.is_beside_a_jar(&entry)
    }

    /// False only for a path that is surely not the project's.
    pub fn may_hold(&self, path: &Path) -> bool {
        self.extent.holds(path)
    }

    /// Whether this jar is a root, or was packed from roots. Unlike [`Self::discover`], it adds no root.
    pub fn is_own_jar(&self, jar: &Path) -> bool {
        let jar = resolved(jar);
        let noted = lock(&self.noted);
        noted.roots_around(&jar).is_some()
            || noted.is_beside_a_jar(&jar)
            || lock(&self.roots).in_use_at(&jar).is_some()
            || !layout::roots_around(&jar, self.started).is_empty()
    }

    /// By its internal name.
    pub fn has_class(&self, name: &str) -> bool {
        self.root_of(name).is_some()
    }

    fn guess_roots_around(&self, entry: &Path) -> Vec<Output> {
        let mut outputs = layout::roots_around(entry, self.started);
        if !self.finds_program {
            // The program was named, so what else is found holds tests, unless it looks like a program.
            for output in &mut outputs {
                output.is_tests |= !layout::is_program_output(&output.path);
            }
        }
        outputs
    }

    /// Judges a code source by the path of its `file:` URL.
    pub fn code_source(&self, url_path: &str, log: &Log) -> CodeSource {
        if let Some(known) = self.origins.get(url_path) {
            return CodeSource { origin: known.clone(), is_new_test_root: false };
        }
        let decoded = percent_encoding::percent_decode_str(url_path).decode_utf8_lossy();
        let path = resolved(file_of_url(&decoded));
        let is_own_output = self.discover(&path, log);
        let root = lock(&self.roots).in_use_at(&path).cloned();
        let origin = match root.as_ref().and_then(|root| root.number.get()) {
            Some(&number) => Origin::Root(number),
            None if is_own_output && path.is_file() => {
                ProjectRoot::open(&path, false).map_or(Origin::Elsewhere, |jar| Origin::Packed(Arc::new(jar)))
            }
            None => Origin::Elsewhere,
        };
        self.origins.insert(url_path.to_owned(), origin.clone());
        CodeSource { origin, is_new_test_root: root.is_some_and(|root| root.is_tests) }
    }

    /// Records that the code of this class may have run without probes, if it is a class of the program.
    pub fn note_bypass(&self, name: &str, bypass: Bypass, log: &Log) {
        if let Some(root) = self.root_of(name)
            && !root.is_tests
        {
            let root = lock(&self.roots).number(&root, log);
            log.append(&Record::Bypassed { root, class: name.replace('/', "."), bypass });
        }
    }

    /// The roots that may hold this class.
    fn roots_for(&self, name: &str) -> Vec<Arc<ProjectRoot>> {
        lock(&self.roots).with_package(split(name).0)
    }

    fn root_of(&self, name: &str) -> Option<Arc<ProjectRoot>> {
        self.roots_for(name).into_iter().find(|root| !root.entries_of(name).is_empty())
    }
}

impl suitescope_classfile::Project for Project {
    fn test_class(&self, name: &[u8]) -> Option<Vec<u8>> {
        let name = text(name);
        self.root_of(&name).filter(|root| root.is_tests)?.read(&format!("{name}.class"))
    }

    fn is_program(&self, name: &[u8]) -> bool {
        self.root_of(&text(name)).is_some_and(|root| !root.is_tests)
    }
}
