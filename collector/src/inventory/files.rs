//! Lists the source files that classes were compiled from, and looks for each among its module's sources.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_classfile::{Root, variant};
use suitescope_profile::{Build, Class, Module, ModuleIndex, Role, SourceFile, content_hash};

/// The file that a class was compiled from.
pub(super) struct Source {
    pub path: String,
    /// The release of Java that the class is a variant for. Each release has sources of its own.
    pub release: Option<u32>,
}

impl Source {
    /// A variant's sources are in a folder such as `java11`. Those of its base would show the wrong lines.
    fn may_be_in(&self, root: &Root) -> bool {
        self.release.is_none_or(|release| root.path().to_string_lossy().ends_with(&release.to_string()))
    }
}

/// Coverage is by path, so a program file is one file even if two modules have it. Twin tests keep their own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct FileKey<'p> {
    path: &'p str,
    role: Role,
    test_module: Option<ModuleIndex>,
}

impl<'p> FileKey<'p> {
    fn of(class: &Class, path: &'p str) -> Self {
        Self { path, role: class.role, test_module: (class.role == Role::Test).then_some(class.module) }
    }
}

/// The files by path, without their methods. Points each class at its own.
pub(super) fn list(classes: &mut [Class], sources: &[Source], build: &Build) -> Vec<SourceFile> {
    let paths = shown_paths(sources);
    let mut files = BTreeMap::new();
    for ((class, path), source) in classes.iter().zip(&paths).zip(sources) {
        files.entry(FileKey::of(class, path)).or_insert((class.module, source));
    }
    let index_of: FxHashMap<_, _> = files.keys().copied().zip(0..).collect();
    for (class, path) in classes.iter_mut().zip(&paths) {
        class.file = index_of[&FileKey::of(class, path)];
    }

    let roots: Vec<_> = build.modules.iter().map(SourceRoots::open).collect();
    let files = Vec::from_iter(files).into_par_iter().map(|(key, (module, source))| {
        let found = roots[module as usize].find(key, source);
        SourceFile { path: key.path.into(), role: key.role, module, found, methods: Vec::new() }
    });
    files.collect()
}

struct SourceRoots {
    program: Vec<Root>,
    tests: Vec<Root>,
}

impl SourceRoots {
    fn open(module: &Module) -> Self {
        let open = |paths: &[PathBuf]| paths.iter().filter_map(|path| Root::open(path).ok()).collect();
        Self { program: open(&module.program_sources), tests: open(&module.test_sources) }
    }

    /// The value of [`SourceFile::found`].
    fn find(&self, file: FileKey, source: &Source) -> Option<(PathBuf, [u8; 16])> {
        let tests = if file.role == Role::Test { &self.tests[..] } else { &[] };
        // A module that is test code as a whole keeps its sources with the program's.
        let mut roots = tests.iter().chain(&self.program).filter(|root| source.may_be_in(root));
        roots.find_map(|root| Some((root.path().into(), content_hash(&root.read(file.path).ok()??))))
    }
}

/// The path of each source in the profile. A variant goes by its release only where its lines would mix with others'.
fn shown_paths(sources: &[Source]) -> Vec<String> {
    let mut oldest = FxHashMap::<&str, Option<u32>>::default();
    for source in sources {
        oldest.entry(&source.path).and_modify(|known| *known = source.release.min(*known)).or_insert(source.release);
    }
    let shown = |source: &Source| match source.release {
        Some(release) if oldest[&*source.path] != source.release => variant::path(release, &source.path),
        _ => source.path.clone(),
    };
    sources.iter().map(shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(releases: &[Option<u32>], expected: &[&str]) {
        let sources: Vec<_> = releases.iter().map(|&release| Source { path: "a/B.java".into(), release }).collect();
        assert_eq!(shown_paths(&sources), expected);
    }

    #[test]
    fn the_lines_of_two_releases_never_share_a_file() {
        check(&[Some(11), Some(11)], &["a/B.java", "a/B.java"]);
        check(&[Some(11), None], &["META-INF/versions/11/a/B.java", "a/B.java"]);
        check(&[Some(11), Some(17)], &["a/B.java", "META-INF/versions/17/a/B.java"]);
    }
}
