//! Compares a profile with a new build, to pick the tests that must run and to update the profile after they have.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;
use suitescope_bytecode::discover::test_classes;
use suitescope_bytecode::link::{ClassPath, JdkClasses};
use suitescope_classfile::{MemberRef, Root, RootError, class_in};
use suitescope_profile::{Build, Class, Input, Module, ModuleIndex, Profile, Role, content_hash};

use crate::impact::{Candidate, Carry, Impacted, impact, match_modules};

const RESOURCE: &str = "the resource ";

pub struct Selection {
    /// Sorted by id.
    pub tests: Vec<Impacted>,
    /// How many test methods the new build has.
    pub total: usize,
    /// What the tests that need not run took when they were recorded.
    pub spared: Duration,
    /// Why the profile is no guide, so that `tests` holds every test.
    pub everything: Option<String>,
    /// The new build's, sorted by name.
    pub classes: Vec<Class>,
    stale: Vec<(ModuleIndex, String, Option<String>)>,
    carry: Carry,
}

impl Selection {
    /// The module, class and method of each test to run; no method stands for a whole class or engine. Beyond `tests`,
    /// these are the ones whose recorded lines no longer fit code that was only reformatted.
    pub fn to_run(&self) -> BTreeSet<(ModuleIndex, &str, Option<&str>)> {
        let impacted = self.tests.iter().map(|test| (test.module, test.class.as_str(), test.method.as_deref()));
        impacted
            .chain(self.stale.iter().map(|(module, class, method)| (*module, &**class, method.as_deref())))
            .collect()
    }

    /// The profile of the new build. `fresh` is a run of [`Self::to_run`] that lists all the build's classes.
    pub fn update(&self, old: &Profile, fresh: Profile) -> Profile {
        self.carry.update(old, fresh)
    }
}

/// Notes in the profile what its tests depended on beyond its classes. What cannot be read later counts as changed.
pub fn stamp(profile: &mut Profile) {
    let measured: HashSet<_> = profile.classes.iter().map(|class| class.name.as_str()).collect();
    let is_class = |file: &str| class_in(file).is_some_and(|name| measured.contains(name.as_str()));
    profile.run.inputs = inputs(&profile.run.build, is_class).unwrap_or_default();
}

pub fn select(old: &Profile, new: &Build, jdk_home: &dyn Fn() -> Option<PathBuf>) -> Result<Selection, RootError> {
    // A class that the run did not measure was noted as a resource.
    let noted: HashSet<_> = old.run.inputs.iter().filter_map(|input| input.name.strip_prefix(RESOURCE)).collect();
    let is_class = |file: &str| class_in(file).is_some() && !noted.contains(file);
    let everything = match (old.run.incomplete.first(), old.run.inputs.is_empty()) {
        (Some(gap), _) => Some(format!("the profile is incomplete: {gap}")),
        (None, true) => Some("the profile does not say which resources and libraries its tests had".into()),
        (None, false) => None,
    };
    let sweeping = match &everything {
        Some(why) => (0..new.modules.len() as ModuleIndex).map(|module| (module, why.clone())).collect(),
        None => changed_inputs(old, new, &inputs(new, is_class)?),
    };
    let classes = read_classes(new, is_class)?;
    let runnable: Vec<_> = new.modules.par_iter().map(test_classes).collect::<Result<_, _>>()?;

    let (jdk, libraries) = (OnceCell::new(), OnceCell::new());
    let open_jdk = || JdkClasses::open(&jdk_home()?).ok();
    let open_libraries = || {
        let entries: BTreeSet<_> = new.modules.iter().flat_map(Module::class_path).collect();
        ClassPath::open(jdk.get_or_init(open_jdk).as_ref()?, &Vec::from_iter(entries)).ok()
    };
    let library_has =
        |method: MemberRef| libraries.get_or_init(open_libraries).as_ref().is_none_or(|path| path.has(method));

    let found = impact(
        old,
        Candidate { build: new, classes: &classes, runnable: &runnable, sweeping, library_has: &library_has },
    );
    let stale =
        found.carry.stale(old).into_iter().map(|(module, test)| (module, test.class.clone(), test.method.clone()));
    let kept = old.tests.iter().filter(|test| found.carry.keeps(old, test));
    let spared = Duration::from_nanos(kept.map(|test| test.duration_ns).sum());
    Ok(Selection {
        stale: stale.collect(),
        spared,
        everything,
        tests: found.tests,
        total: found.total,
        carry: found.carry,
        classes,
    })
}

fn own_roots(build: &Build) -> impl Iterator<Item = (ModuleIndex, Role, &PathBuf)> {
    (0..).zip(&build.modules).flat_map(|(index, module)| {
        let tests = module.tests.iter().map(move |root| (index, Role::Test, root));
        tests.chain(module.program.iter().map(move |root| (index, Role::Program, root)))
    })
}

/// Each of a root's files that `is_wanted` picks, as `take` makes it from its name and bytes.
fn files<T: Send>(
    root: &Path,
    is_wanted: impl Fn(&str) -> bool,
    take: impl Fn(&str, Vec<u8>) -> T + Sync,
) -> Result<Vec<T>, RootError> {
    let root = Root::open(root)?;
    let names: Vec<_> = root.names()?.into_iter().filter(|name| is_wanted(name)).collect();
    names.par_iter().map(|name| Ok(take(name, root.read(name)?.unwrap_or_default()))).collect()
}

fn read_classes(build: &Build, is_class: impl Fn(&str) -> bool) -> Result<Vec<Class>, RootError> {
    let (mut classes, mut seen) = (Vec::new(), HashSet::new());
    for (module, role, root) in own_roots(build) {
        let class =
            |file: &str, bytes| Class { name: class_in(file).unwrap_or_default(), role, module, file: 0, bytes };
        classes.extend(
            files(root, &is_class, class)?.into_iter().filter(|class| seen.insert((module, class.name.clone()))),
        );
    }
    classes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(classes)
}

fn inputs(build: &Build, is_class: impl Fn(&str) -> bool) -> Result<Vec<Input>, RootError> {
    let mut inputs = Vec::new();
    for (module, _, root) in own_roots(build) {
        let resource = |file: &str, bytes: Vec<u8>| Input {
            module,
            name: format!("{RESOURCE}{file}"),
            hash: content_hash(&[file.as_bytes(), &[0], &bytes].concat()),
        };
        inputs.extend(files(root, |file| !is_class(file), resource)?);
    }
    let own: HashSet<_> = own_roots(build).map(|(_, _, root)| root).collect();
    let of_module = |index: usize| {
        let module = &build.modules[index];
        module.libraries.iter().chain(&module.test_libraries).filter(|entry| !own.contains(entry))
    };
    let libraries: HashSet<_> = (0..build.modules.len()).flat_map(of_module).collect();
    let hashes: HashMap<_, _> =
        libraries.par_iter().map(|&entry| Ok((entry, hash_library(entry)?))).collect::<Result<_, RootError>>()?;
    for (index, module) in build.modules.iter().enumerate() {
        let input = |name: String, hash| Input { module: index as ModuleIndex, name, hash };
        let library = |entry: &PathBuf| {
            input(format!("the library {}", entry.file_name().unwrap_or_default().display()), hashes[entry])
        };
        inputs.extend(of_module(index).map(library));
        // Agents come and go with the way in which the tests are started.
        let options =
            module.jvm_args.iter().filter(|option| !option.starts_with("-javaagent:") && !option.starts_with("-agent"));
        let settings = format!("{:?}{:?}", options.collect::<Vec<_>>(), module.environment);
        let portable = settings.replace(&*module.workdir.to_string_lossy(), ".");
        inputs
            .push(input("the set of JVM options and environment variables".into(), content_hash(portable.as_bytes())));
    }
    Ok(inputs)
}

fn hash_library(entry: &Path) -> Result<[u8; 16], RootError> {
    if entry.is_file() {
        return fs::read(entry)
            .map(|bytes| content_hash(&bytes))
            .map_err(|source| RootError { path: entry.into(), source });
    }
    let hashes = files(entry, |_| true, |name, bytes| [content_hash(name.as_bytes()), content_hash(&bytes)])?;
    Ok(content_hash(hashes.as_flattened().as_flattened()))
}

/// For each module of the new build with a changed input, one such change.
fn changed_inputs(old: &Profile, new: &Build, inputs: &[Input]) -> Vec<(ModuleIndex, String)> {
    let modules = match_modules(&old.run.build, new);
    let moved = |input: &Input| Some(Input { module: (*modules.get(input.module as usize)?)?, ..input.clone() });
    let recorded: Vec<_> = old.run.inputs.iter().filter_map(moved).collect();
    let hashes = |inputs: &[Input]| inputs.iter().map(|input| (input.module, input.hash)).collect::<HashSet<_>>();
    let (before, after) = (hashes(&recorded), hashes(inputs));
    let changed = inputs.iter().filter(|input| !before.contains(&(input.module, input.hash)));
    let gone = recorded.iter().filter(|input| !after.contains(&(input.module, input.hash)));
    let changes = changed.map(|input| (input, "changed or is new")).chain(gone.map(|input| (input, "is gone")));
    let mut seen = HashSet::new();
    changes
        .filter(|(input, _)| seen.insert(input.module))
        .map(|(input, how)| (input.module, format!("{} {how}", input.name)))
        .collect()
}
