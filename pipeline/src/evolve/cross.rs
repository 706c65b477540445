//! Puts one version's tests on another version's program.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use suitescope_bytecode::discover::test_classes;
use suitescope_bytecode::link::{self, JdkClasses, Resolver, Stubs};
use suitescope_classfile::Root;
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{Build, Module, ModuleIndex, Selected};

use super::cross_path::cross_path;
use super::error::Error;
use crate::run::Part;

pub(super) struct Crossing {
    /// The modules of the tests' version, in order, and then the other's without their tests.
    pub build: Build,
    pub parts: Vec<Part>,
    /// By module.
    pub stubs: Vec<Stubs>,
}

impl Crossing {
    /// `wanted` are the classes whose tests need a verdict. Patched classes are written under `scratch`.
    pub fn new(
        tests: &Build,
        program: &Build,
        jdk: &JdkClasses,
        wanted: &BTreeSet<(ModuleIndex, String)>,
        scratch: &Path,
    ) -> Result<Self, Error> {
        let mut crossing =
            Self { build: Build { name: tests.name.clone(), modules: vec![] }, parts: vec![], stubs: vec![] };
        for (index, module) in tests.modules.iter().enumerate() {
            let mut crossed = Module { program: Vec::new(), program_sources: Vec::new(), ..module.clone() };
            let own = wanted.iter().filter(|(owner, _)| *owner as usize == index);
            let classes: Vec<_> = own.map(|(_, class)| class.as_str()).collect();
            let mut stubs = Stubs::default();
            if !classes.is_empty() {
                let (patched, mut path) = (scratch.join(index.to_string()), cross_path(module, tests, program));
                stubs = write_patch(&module.class_path(), &path, tests, jdk, &patched)?;
                let classes = select(module, &classes, &stubs)?;
                path.insert(0, patched.clone());
                crossed.tests.insert(0, patched);
                crossed.libraries = path.iter().filter(|entry| !crossed.tests.contains(entry)).cloned().collect();
                crossed.test_libraries.clear();
                crossing.parts.push(Part { module: index, class_path: path, batches: vec![classes] });
            }
            crossing.build.modules.push(crossed);
            crossing.stubs.push(stubs);
        }
        let without_tests = |module: &Module| Module { tests: Vec::new(), test_sources: Vec::new(), ..module.clone() };
        crossing.build.modules.extend(program.modules.iter().map(without_tests));
        Ok(crossing)
    }
}

/// Writes the test classes on `own_path` that cannot link on `other_path` into `folder`, patched.
fn write_patch(
    own_path: &[PathBuf],
    other_path: &[PathBuf],
    tests: &Build,
    jdk: &JdkClasses,
    folder: &Path,
) -> Result<Stubs, Error> {
    let (mut classes, mut seen) = (Vec::new(), HashSet::new());
    for entry in own_path.iter().filter(|&entry| tests.modules.iter().any(|module| module.tests.contains(entry))) {
        let root = Root::open(entry)?;
        for name in root.class_files()?.into_iter().filter(|name| seen.insert(name.clone())) {
            classes.extend(root.read(&name)?);
        }
    }
    let (own, other) = (Resolver::open(jdk, own_path)?, Resolver::open(jdk, other_path)?);
    let patch = link::patch(&own, &other, &classes);
    own.close()?;
    other.close()?;
    fs::create_dir_all(folder).map_err(Error::at(folder))?;
    // A class's name comes from its bytes, and must not lead out of the folder.
    for (name, bytes) in patch.files.iter().filter(|(name, _)| !name.contains('.') && !name.starts_with('/')) {
        let path = folder.join(format!("{name}.class"));
        let write = || fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, bytes));
        write().map_err(Error::at(&path))?;
    }
    Ok(patch.stubs)
}

/// Whole classes run, as a test may depend on its neighbours. A test that only runs through another class's suite
/// or through an engine could come from any, and then the whole module runs.
fn select(module: &Module, wanted: &[&str], stubs: &Stubs) -> Result<Vec<Selected>, Error> {
    let runnable: BTreeSet<String> = test_classes(module)?.into_iter().collect();
    let runner_of = |class: &str| enclosing(class).find_map(|class| runnable.get(class));
    let loadable = wanted.iter().filter(|class| stubs.class(class).is_none());
    let chosen: Option<BTreeSet<_>> = loadable.map(|class| runner_of(class)).collect();
    let chosen = chosen.unwrap_or_else(|| runnable.iter().collect());
    Ok(chosen.into_iter().filter(|class| stubs.class(class).is_none()).map(Selected::whole).collect())
}
