//! Lists the source files that classes were compiled from, and looks for each among its module's sources.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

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
    program: Vec<SourceRoot>,
    tests: Vec<SourceRoot>,
}

struct SourceRoot {
    root: Root,
    names: OnceLock<Vec<String>>,
}

impl SourceRoot {
    fn open(path: &Path) -> Option<Self> {
        Some(Self { root: Root::open(path).ok()?, names: OnceLock::new() })
    }

    /// A Kotlin file may lie in any folder, so its name and the package that it declares tell it.
    fn find_kotlin(&self, path: &str) -> Option<(PathBuf, [u8; 16])> {
        if !path.ends_with(".kt") || self.root.is_jar() {
            return None;
        }
        let (package, file_name) = path.rsplit_once('/').unwrap_or(("", path));
        let names = self.names.get_or_init(|| self.root.names().unwrap_or_default());
        names.iter().filter(|name| name.rsplit('/').next() == Some(file_name)).find_map(|name| {
            let bytes = self.root.read(name).ok()??;
            let is_it = declared_package(&String::from_utf8_lossy(&bytes)) == package;
            is_it.then(|| (self.root.path().join(name), content_hash(&bytes)))
        })
    }
}

/// With `/` between its parts.
fn declared_package(kotlin: &str) -> String {
    let declared = kotlin.lines().find_map(|line| line.trim_start_matches(['\u{feff}', ' ']).strip_prefix("package "));
    let name = declared.and_then(|rest| rest.trim().split([' ', ';', '/']).next()).unwrap_or_default();
    name.replace('`', "").replace('.', "/")
}

impl SourceRoots {
    fn open(module: &Module) -> Self {
        let open = |paths: &[PathBuf]| paths.iter().filter_map(|path| SourceRoot::open(path)).collect();
        Self { program: open(&module.program_sources), tests: open(&module.test_sources) }
    }

    /// The value of [`SourceFile::found`].
    fn find(&self, file: FileKey, source: &Source) -> Option<(PathBuf, [u8; 16])> {
        let tests = if file.role == Role::Test { &self.tests[..] } else { &[] };
        // A module that is test code as a whole keeps its sources with the program's.
        let roots = tests.iter().chain(&self.program).filter(|root| source.may_be_in(&root.root));
        let in_package = |SourceRoot { root, .. }: &SourceRoot| {
            Some((root.path().into(), content_hash(&root.read(file.path).ok()??)))
        };
        roots.clone().find_map(in_package).or_else(|| roots.clone().find_map(|root| root.find_kotlin(file.path)))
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
    fn a_kotlin_file_declares_its_package_however_it_was_saved() {
        assert_eq!(declared_package("\u{feff}package a.`in`.b;\r\nfun f() {}"), "a/in/b");
        assert_eq!(declared_package("@file:JvmName(\"A\")\npackage a.b // why\n"), "a/b");
        assert_eq!(declared_package("fun f() {}"), "");
    }

    #[test]
    fn the_lines_of_two_releases_never_share_a_file() {
        check(&[Some(11), Some(11)], &["a/B.java", "a/B.java"]);
        check(&[Some(11), None], &["META-INF/versions/11/a/B.java", "a/B.java"]);
        check(&[Some(11), Some(17)], &["a/B.java", "META-INF/versions/17/a/B.java"]);
    }
}
