//! Carries what tests read from one profile into another.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use suitescope_profile::{Build, ModuleIndex, Profile, Read, ReadIndex, Target};

use crate::reads::relative_name;

/// Appends the reads of one part to those of the whole, each once for a module.
pub(super) struct ReadMover<'p> {
    part: &'p Profile,
    moved: HashMap<(ModuleIndex, ReadIndex), ReadIndex>,
}

impl<'p> ReadMover<'p> {
    pub fn new(part: &'p Profile) -> Self {
        Self { part, moved: HashMap::new() }
    }

    /// The reads of work in the part's module `from`, which is `to` in the whole.
    pub fn carry(
        &mut self,
        reads: &[ReadIndex],
        from: ModuleIndex,
        to: ModuleIndex,
        whole: &mut Profile,
    ) -> Vec<ReadIndex> {
        let moved = reads.iter().map(|&index| {
            *self.moved.entry((from, index)).or_insert_with(|| {
                let mut read = self.part.reads[index as usize].clone();
                if let Target::File(path) = &mut read.target
                    && let Some(rebased) = rebased(path, &self.part.run.build, from, &whole.run.build, to)
                {
                    *path = rebased;
                }
                whole.reads.push(read);
                whole.reads.len() as ReadIndex - 1
            })
        });
        moved.collect()
    }
}

/// A file's path starts at its build's root, which lies higher where there are more modules. The two builds may be in
/// different checkouts, so the module that both have is the fixed point. `None` if the path stays as it is.
fn rebased(path: &str, part: &Build, from: ModuleIndex, whole: &Build, to: ModuleIndex) -> Option<String> {
    let depth = part.modules.get(from as usize)?.workdir.strip_prefix(part.root()).ok()?.iter().count();
    let part_root = whole.modules.get(to as usize)?.workdir.ancestors().nth(depth)?;
    let root = whole.root();
    if part_root == root {
        return None;
    }
    let mut file = PathBuf::from(part_root);
    for component in Path::new(path).components() {
        if component == Component::ParentDir {
            file.pop();
        } else {
            file.push(component);
        }
    }
    relative_name(&file, &root)
}

/// Sorts the profile's reads and lists each once, and does the same to those of each test and shared work.
pub(super) fn fold(profile: &mut Profile) {
    let mut distinct: Vec<Read> = profile.reads.clone();
    distinct.sort_unstable();
    distinct.dedup();
    let index_of: Vec<_> = profile.reads.iter().map(|read| distinct.partition_point(|it| it < read)).collect();
    let of_tests = profile.tests.iter_mut().map(|test| &mut test.reads);
    for reads in of_tests.chain(profile.shared.iter_mut().map(|work| &mut work.reads)) {
        for read in reads.iter_mut() {
            *read = index_of[*read as usize] as ReadIndex;
        }
        reads.sort_unstable();
        reads.dedup();
    }
    profile.reads = distinct;
}
