//! Gives what each JVM read the names that it has wherever the project lies, and leaves out what is not the project's.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_profile::{Access, Profile, Read, ReadIndex, Target};
use suitescope_recording::{self as recording, Place, ScopeId};

use crate::activity::RecordedRead;
use crate::jvm::RecordedJvm;
use crate::modules::{Modules, canonical};

/// What shows that a folder is the top of a project.
const MARKS: [&str; 4] = [".git", ".mvn", "settings.gradle", "settings.gradle.kts"];

/// One JVM's reads by scope. Those that a library keeps for all tests are under `None`.
pub type ScopeReads = FxHashMap<Option<ScopeId>, Vec<ReadIndex>>;

/// The reads of all JVMs. Their indexes are provisional until [`Reads::finish`].
pub struct Reads {
    /// The modules' common root, where a file's name starts.
    base: PathBuf,
    /// The folder, at or above that, whose files count.
    project: PathBuf,
    roots: FxHashSet<PathBuf>,
    /// The build's library jars, which selection compares by itself.
    libraries: FxHashSet<PathBuf>,
    targets: FxHashMap<Place, Option<Target>>,
    indexes: FxHashMap<Read, ReadIndex>,
}

impl Reads {
    pub fn new(modules: &Modules) -> Self {
        let base = canonical(&modules.build.root());
        let is_top = |folder: &&Path| MARKS.iter().any(|mark| folder.join(mark).exists());
        let libraries = modules.build.modules.iter().flat_map(|it| it.libraries.iter().chain(&it.test_libraries));
        Self {
            project: base.ancestors().find(is_top).unwrap_or(&base).into(),
            base,
            roots: modules.roots.iter().map(|root| root.path.clone()).collect(),
            libraries: libraries.filter(|library| library.is_file()).cloned().collect(),
            targets: FxHashMap::default(),
            indexes: FxHashMap::default(),
        }
    }

    /// Whether the JVM had all its hooks, and watched the whole project.
    pub fn are_all_in(&self, jvm: &RecordedJvm) -> bool {
        jvm.has_reads_of(&self.project) && jvm.roots.iter().all(|root| jvm.has_reads_of(&root.path))
    }

    pub fn translate(&mut self, recorded: &[RecordedRead]) -> ScopeReads {
        let mut by_scope = ScopeReads::default();
        for RecordedRead { scope, place, access } in recorded {
            if !self.targets.contains_key(place) {
                self.targets.insert(place.clone(), self.target_of(place));
            }
            let Some(target) = self.targets[place].clone() else { continue };
            let read = Read { target, access: in_profile(*access) };
            // Whoever first opens a root looks for it, and a root is always there.
            if read != (Read { target: Target::Resource(String::new()), access: Access::LookedFor }) {
                let next = self.indexes.len() as ReadIndex;
                by_scope.entry(*scope).or_default().push(*self.indexes.entry(read).or_insert(next));
            }
        }
        by_scope
    }

    fn target_of(&self, place: &Place) -> Option<Target> {
        let path = match place {
            Place::Packed(entry) => return Some(Target::Resource(entry.clone())),
            Place::Path(path) => Path::new(path),
        };
        // A link may lead into a root, or out of the project to a file that the project still names.
        let real = with_links_resolved(path);
        let spellings = [path, &real];
        if let Some(name) = spellings.iter().find_map(|path| self.resource_name(path)) {
            return Some(Target::Resource(name));
        }
        if spellings.iter().any(|path| self.libraries.contains(*path)) {
            return None;
        }
        let inside = spellings.into_iter().find(|path| path.starts_with(&self.project))?;
        Some(Target::File(relative_name(inside, &self.base)?))
    }

    fn resource_name(&self, path: &Path) -> Option<String> {
        relative_name(path, path.ancestors().find(|folder| self.roots.contains(*folder))?)
    }

    /// Lists each read that any work kept, and gives all work its final indexes.
    pub fn finish(self, profile: &mut Profile) {
        let of_tests = profile.tests.iter_mut().map(|test| &mut test.reads);
        let lists: Vec<_> = of_tests.chain(profile.shared.iter_mut().map(|work| &mut work.reads)).collect();
        let kept: FxHashSet<ReadIndex> = lists.iter().flat_map(|list| list.iter().copied()).collect();
        let mut final_index = vec![0; self.indexes.len()];
        let mut sorted: Vec<_> = self.indexes.into_iter().filter(|(_, index)| kept.contains(index)).collect();
        sorted.sort_unstable();
        for (read, provisional) in sorted {
            final_index[provisional as usize] = profile.reads.len() as ReadIndex;
            profile.reads.push(read);
        }
        for list in lists {
            for index in list.iter_mut() {
                *index = final_index[*index as usize];
            }
            list.sort_unstable();
        }
    }
}

fn in_profile(access: recording::Access) -> Access {
    match access {
        recording::Access::LookedFor => Access::LookedFor,
        recording::Access::Listed => Access::Listed,
        recording::Access::Outlined => Access::Outlined,
        recording::Access::Opened => Access::Opened,
    }
}

/// As far as the path exists.
fn with_links_resolved(path: &Path) -> PathBuf {
    let resolve = |part: &Path| Some(dunce::canonicalize(part).ok()?.join(path.strip_prefix(part).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.into())
}

/// With `/` between folders, and `..` for each step up from `base`.
pub fn relative_name(path: &Path, base: &Path) -> Option<String> {
    let (ups, below) = base.ancestors().enumerate().find_map(|(ups, it)| Some((ups, path.strip_prefix(it).ok()?)))?;
    let mut names = vec![".."; ups];
    names.extend(below.iter().filter_map(|name| name.to_str()));
    Some(names.join("/"))
}
