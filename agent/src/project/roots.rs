//! All the project's folders and jars that this JVM knows of, and which of them hold a package.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use suitescope_classfile::RootError;
use suitescope_recording::Record;

use super::root::ProjectRoot;
use crate::log::Log;

/// A root is in use once it is recorded. The others are those of the build's other modules: their classes can still
/// reach this JVM inside some jar.
#[derive(Default)]
pub struct Roots {
    /// By number.
    used: Vec<Arc<ProjectRoot>>,
    others: Vec<Arc<ProjectRoot>>,
    /// So that a library's class costs one look-up, however many modules there are.
    by_package: FxHashMap<String, Vec<Arc<ProjectRoot>>>,
}

impl Roots {
    /// Those in use first.
    pub fn all(&self) -> impl Iterator<Item = &Arc<ProjectRoot>> {
        self.used.iter().chain(&self.others)
    }

    pub fn get(&self, number: u32) -> Option<&Arc<ProjectRoot>> {
        self.used.get(number as usize)
    }

    pub fn in_use_at(&self, path: &Path) -> Option<&Arc<ProjectRoot>> {
        self.used.iter().find(|root| root.path().as_os_str() == path)
    }

    /// Puts a root in use, unless one is at this path.
    pub fn add(&mut self, path: &Path, is_tests: bool, log: &Log) -> Result<(), RootError> {
        if self.in_use_at(path).is_none() {
            self.number(&Arc::new(ProjectRoot::open(path, is_tests)?), log);
        }
        Ok(())
    }

    /// Takes in another module's program, without putting it in use.
    pub fn add_other(&mut self, program: &Path) {
        if self.in_use_at(program).is_none() {
            self.others.extend(ProjectRoot::open(program, false).map(Arc::new));
            self.by_package.clear();
        }
    }

    /// Forgets what a folder held: in Maven's own JVM, it may have been listed before the compiler filled it.
    pub fn look_again(&mut self, folder: &Path) {
        if let Some(number) = self.in_use_at(folder).and_then(|root| root.number.get().copied())
            && folder.is_dir()
            && let Ok(fresh) = ProjectRoot::open(folder, self.used[number as usize].is_tests)
        {
            fresh.number.get_or_init(|| number);
            self.used[number as usize] = Arc::new(fresh);
            self.by_package.clear();
        }
    }

    /// Puts the root in use, if it is not.
    pub fn number(&mut self, root: &Arc<ProjectRoot>, log: &Log) -> u32 {
        *root.number.get_or_init(|| {
            log.append(&Record::Root { path: root.path().to_string_lossy().into_owned(), is_tests: root.is_tests });
            self.others.retain(|other| other.path().as_os_str() != root.path());
            self.by_package.clear();
            self.used.push(root.clone());
            self.used.len() as u32 - 1
        })
    }

    /// The roots that may hold classes of this package, those in use first.
    pub fn with_package(&mut self, package: &str) -> Vec<Arc<ProjectRoot>> {
        if let Some(known) = self.by_package.get(package) {
            return known.clone();
        }
        let roots: Vec<_> = self.all().filter(|root| root.may_have_package(package)).cloned().collect();
        self.by_package.insert(package.into(), roots.clone());
        roots
    }
}
