//! Turns what the JDK does to files into records of reads.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use suitescope_classfile::Root;
use suitescope_recording::{Access, Options, Place, Record, ScopeId};

use super::callers::{Callers, Frame};
use super::files::{Files, Writing};
use crate::log::Log;
use crate::project::Project;
use crate::sync::lock;

/// The JDK's class loaders, and `Files.size`, are this near the top of the stack.
const NEAR: usize = 12;
const WHOLE_STACK: usize = 1024;
/// How often a scope's repeats of one read are traced to their callers, since a later caller may be a cache.
const LOOKS: u8 = 4;
/// Forgetting what was seen costs only some repeated records.
const MAX_SEEN: usize = 1 << 14;

/// The thread that touches a file.
pub trait Thread {
    /// At most `depth` of the methods on its stack, innermost first.
    fn frames(&self, depth: usize) -> Vec<Frame>;
    /// The scope that it works for; `None` if that cannot be told.
    fn scope(&self) -> Option<ScopeId>;
    /// Whether this is Maven's own JVM, with no test framework executing.
    fn is_building(&self) -> bool;
}

/// What is remembered of a JVM's reads.
pub struct Reads {
    files: Files,
    is_own_jar: DashMap<PathBuf, bool, FxBuildHasher>,
    /// How often each read was traced to its callers.
    seen: Mutex<FxHashMap<Read, u8>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Read {
    scope: Option<ScopeId>,
    place: Place,
    access: Access,
}

impl Reads {
    pub fn new(options: &Options, workdir: PathBuf) -> Self {
        Self { files: Files::new(options, workdir), is_own_jar: DashMap::default(), seen: Mutex::default() }
    }
}

/// One thread's way to the [`Reads`]. Paths are as the JDK was given them.
pub struct Reading<'r, T> {
    pub reads: &'r Reads,
    pub project: &'r Project,
    pub log: &'r Log,
    pub thread: T,
}

impl<T: Thread> Reading<'_, T> {
    pub fn file(&self, path: &str, access: Access) {
        if !self.is_class_loading(path)
            && let Some(path) = self.input(path)
        {
            self.input_file(&path, access);
        }
    }

    /// The JDK reads a file's attributes, which is how it looks for one, and also how it learns its size.
    pub fn attributes(&self, path: &str) {
        if !self.is_class_loading(path)
            && let Some(path) = self.input(path)
        {
            self.input_file(
                &path,
                if self.callers(NEAR).ask_for_a_size() { Access::Opened } else { Access::LookedFor },
            );
        }
    }

    pub fn watches_archive(&self, path: &str) -> bool {
        self.input(path).is_some()
    }

    /// What `ZipFile` does. Without an `entry`, it is opening the archive.
    pub fn archive(&self, path: &str, entry: Option<&str>, access: Access) {
        if entry.is_some_and(|entry| self.is_class_loading(entry)) {
            return;
        }
        let Some(path) = self.input(path) else { return };
        if !self.is_own_jar(&path) {
            // Nobody compares such an archive entry by entry.
            self.note(place_of(&path), Access::Opened);
        } else if let Some(entry) = entry {
            self.note(Place::Packed(entry.trim_end_matches('/').into()), access);
        }
    }

    /// The JDK is about to write to this path, and to read it too if `also_reads`. Call [`Self::wrote`] afterwards.
    pub fn writes(&self, path: &str, also_reads: bool) -> Option<Writing> {
        let path = self.input(path)?;
        // What Maven compiles and copies in its own JVM is what the tests then read.
        if self.is_the_builds(&self.callers(WHOLE_STACK)) {
            return None;
        }
        let writing = Writing::begin(path.clone());
        if also_reads && writing.found_a_file() {
            self.input_file(&path, Access::Opened);
        }
        Some(writing)
    }

    /// It leaves the JVM alone, since an exception may be pending.
    pub fn wrote(&self, writing: Writing) {
        self.reads.files.end_writing(writing);
    }

    fn input(&self, path: &str) -> Option<PathBuf> {
        self.reads.files.input(path, self.project)
    }

    fn callers(&self, depth: usize) -> Callers {
        Callers(self.thread.frames(depth))
    }

    /// The commonest case by far, as loaders try the project's folders first for every library's class.
    fn is_class_loading(&self, name: &str) -> bool {
        name.ends_with(".class") && self.callers(NEAR).load_a_class()
    }

    fn is_the_builds(&self, callers: &Callers) -> bool {
        callers.are_a_tool_alone() || (self.thread.is_building() && !callers.are_inside_surefire())
    }

    fn is_own_jar(&self, path: &Path) -> bool {
        if let Some(known) = self.reads.is_own_jar.get(path) {
            return *known;
        }
        let is_own = self.project.is_own_jar(path);
        self.reads.is_own_jar.insert(path.into(), is_own);
        is_own
    }

    fn input_file(&self, path: &Path, access: Access) {
        let opens_a_jar = access == Access::Opened && path.extension().is_some_and(|extension| extension == "jar");
        if !opens_a_jar || !self.is_own_jar(path) {
            self.note(place_of(path), access);
        } else if !self.callers(NEAR).open_a_zip_file() {
            self.whole_jar(path);
        }
    }

    /// One of the project's jars is read as a plain file, as by zipfs, so any of its entries may be.
    fn whole_jar(&self, jar: &Path) {
        let callers = self.callers(WHOLE_STACK);
        if self.is_the_builds(&callers) || callers.load_a_class() {
            return;
        }
        let scope = if callers.keep_the_result() { None } else { self.thread.scope() };
        if self.count_look(Read { scope, place: place_of(jar), access: Access::Opened }) > 1 {
            return;
        }
        let Ok(names) = Root::open(jar).and_then(|root| root.names()) else {
            return self.log.append(&Record::Read { scope, place: place_of(jar), access: Access::Opened });
        };
        self.log.append(&Record::Read { scope, place: Place::Packed(String::new()), access: Access::Listed });
        for name in names {
            self.log.append(&Record::Read { scope, place: Place::Packed(name), access: Access::Opened });
        }
    }

    fn note(&self, place: Place, access: Access) {
        let asked = Read { scope: self.thread.scope(), place, access };
        if lock(&self.reads.seen).get(&asked).is_some_and(|&looks| looks >= LOOKS) {
            return;
        }
        let Some(read) = self.judge(&asked) else { return };
        // A cache's read covers the scope's own, but a scanner's does not.
        if read != asked && read.access == asked.access {
            self.count_look(asked);
        }
        if self.count_look(read.clone()) == 1 {
            let Read { scope, place, access } = read;
            // `java.nio` lists a folder by opening it.
            let is_listing =
                access == Access::Opened && matches!(&place, Place::Path(path) if Path::new(path).is_dir());
            self.log.append(&Record::Read { scope, place, access: if is_listing { Access::Listed } else { access } });
        }
    }

    /// The read as its callers make it; `None` if it is none.
    fn judge(&self, asked: &Read) -> Option<Read> {
        let callers = self.callers(WHOLE_STACK);
        let (Place::Path(name) | Place::Packed(name)) = &asked.place;
        let is_for_loaders = [".class", ".jar", "META-INF/MANIFEST.MF"].iter().any(|ending| name.ends_with(ending));
        if self.is_the_builds(&callers) || (is_for_loaders && callers.load_a_class()) {
            return None;
        }
        let mut read = asked.clone();
        if callers.keep_the_result() {
            read.scope = None;
        }
        if name.ends_with(".class") {
            read.access = callers.access_to_class_file(read.access);
        }
        Some(read)
    }

    /// Returns how many there have been.
    fn count_look(&self, read: Read) -> u8 {
        let mut seen = lock(&self.reads.seen);
        if seen.len() == MAX_SEEN {
            seen.clear();
        }
        let looks = seen.entry(read).or_default();
        *looks = looks.saturating_add(1);
        *looks
    }
}

fn place_of(path: &Path) -> Place {
    Place::Path(path.to_string_lossy().into_owned())
}
