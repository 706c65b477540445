//! Tells the project's classes from libraries and generated code, and its tests from its program.

mod layout;
mod root;

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::SystemTime;

use dashmap::DashMap;
use root::ProjectRoot;
use rustc_hash::FxBuildHasher;
use suitescope_classfile::text;
use suitescope_recording::{Options, Record};

use crate::session::Log;

/// Where a class's code source says that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// One of the project's roots.
    Root(u32),
    /// Some other folder or jar.
    Elsewhere,
    Unknown,
}

/// A class of the project.
pub struct Found {
    pub root: u32,
    pub entry: String,
    pub is_tests: bool,
    /// Its file's bytes, where they are not the ones that the JVM was given.
    pub compiled: Option<Vec<u8>>,
}

pub struct Project {
    roots: RwLock<Vec<Arc<ProjectRoot>>>,
    origins: DashMap<String, Origin, FxBuildHasher>,
    finds_program: bool,
    finds_tests: bool,
    started: SystemTime,
}

impl Project {
    pub fn new(options: &Options, log: &Log) -> Result<Self, String> {
        let (finds_program, finds_tests) = (options.program.is_empty(), options.tests.is_empty());
        let (roots, origins) = Default::default();
        let project = Self { roots, origins, finds_program, finds_tests, started: SystemTime::now() };
        // Tests first, as on a class path.
        for (paths, is_tests) in [(&options.tests, true), (&options.program, false)] {
            for path in paths {
                project.add(path, is_tests, log)?;
            }
        }
        Ok(project)
    }

    fn roots(&self) -> std::sync::RwLockReadGuard<'_, Vec<Arc<ProjectRoot>>> {
        self.roots.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, path: &Path, is_tests: bool, log: &Log) -> Result<(), String> {
        let path = resolved(path);
        let mut roots = self.roots.write().unwrap_or_else(PoisonError::into_inner);
        if roots.iter().all(|root| root.path() != path) {
            roots.push(Arc::new(ProjectRoot::open(&path, is_tests).map_err(|error| error.to_string())?));
            log.append(&Record::Root { path: path.to_string_lossy().into_owned(), is_tests });
        }
        Ok(())
    }

    pub fn finds_roots(&self) -> bool {
        self.finds_program || self.finds_tests
    }

    /// Takes in what an entry of a class path shows of the project.
    pub fn discover(&self, entry: &Path, log: &Log) {
        for (path, is_tests) in layout::roots_around(&resolved(entry), self.started) {
            let is_tests = is_tests || !self.finds_program && !layout::is_program_output(&path);
            if if is_tests { self.finds_tests } else { self.finds_program }
                && let Err(error) = self.add(&path, is_tests, log)
            {
                log.notice(error);
            }
        }
    }

    /// Judges a code source by the path of its `file:` URL. Also says whether it is a root of tests, first seen now.
    pub fn origin(&self, url_path: &str, log: &Log) -> (Origin, bool) {
        if let Some(known) = self.origins.get(url_path) {
            return (*known, false);
        }
        let decoded = percent_encoding::percent_decode_str(url_path).decode_utf8_lossy();
        let path = resolved(Path::new(&*decoded));
        self.discover(&path, log);
        let roots = self.roots();
        let position = roots.iter().position(|root| root.path() == path);
        let origin = position.map_or(Origin::Elsewhere, |position| Origin::Root(position as u32));
        self.origins.insert(url_path.to_owned(), origin);
        (origin, position.is_some_and(|position| roots[position].is_tests))
    }

    /// Finds the file of a class. A generated proxy has none, though it may share its target's code source.
    pub fn locate(&self, name: &str, origin: Origin, received: &[u8]) -> Option<Found> {
        let roots = self.roots();
        let position = match origin {
            Origin::Root(position) => position as usize,
            _ => roots.iter().position(|root| root.has_class(name))?,
        };
        let root = &roots[position];
        let (entry, is_same_length) = root.entry_of(name, received.len())?;
        let is_certain = is_same_length && origin == Origin::Root(position as u32);
        let compiled = if is_certain { None } else { root.read(&entry).filter(|compiled| compiled != received) };
        // Another jar's class of the same name is ours only if it is a copy.
        let is_namesake =
            origin == Origin::Elsewhere && compiled.is_some() && memchr::memmem::find(received, b"$jacoco").is_none();
        (!is_namesake).then_some(Found { root: position as u32, entry, is_tests: root.is_tests, compiled })
    }

    fn root_of(&self, name: &str) -> Option<Arc<ProjectRoot>> {
        self.roots().iter().find(|root| root.has_class(name)).cloned()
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

/// A folder may be named before the build has made it.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}
