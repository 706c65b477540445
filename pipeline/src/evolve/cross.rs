//! Puts one version's tests on another version's program.
//!
//! Test code, its resources, its framework and the working folder come from the tests' version. Program classes,
//! their resources and their libraries come from the other, with libraries that only the tests' version has last.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use suitescope_bytecode::discover::test_classes;
use suitescope_bytecode::link::{self, JdkClasses, Resolver, Stubs};
use suitescope_classfile::Root;
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{Build, Module, ModuleIndex, Selected};

use super::Error;
use crate::run::Part;

/// A `.toml` file lists all its libraries together, so the test framework's are known by their packages.
const FRAMEWORK_PACKAGES: [&str; 10] = [
    "junit/",
    "org/junit/",
    "org/testng/",
    "org/opentest4j/",
    "org/hamcrest/",
    "org/assertj/",
    "org/mockito/",
    "org/easymock/",
    "com/google/common/truth/",
    "net/jqwik/",
];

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
                let (patched, mut path) = (scratch.join(index.to_string()), away_path(module, tests, program));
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

/// The class path on which a module's tests meet the other version's program.
fn away_path(module: &Module, tests: &Build, program: &Build) -> Vec<PathBuf> {
    let home = module.class_path();
    let all = |build: &Build, of: fn(&Module) -> &Vec<PathBuf>| -> HashSet<PathBuf> {
        build.modules.iter().flat_map(of).cloned().collect()
    };
    let (own_programs, own_tests, other_tests) =
        (all(tests, |it| &it.program), all(tests, |it| &it.tests), all(program, |it| &it.tests));
    // The program is that of the modules that it uses, found by name. Without a namesake of its own it gets them all.
    let is_used = |own: &&Module| own.program.iter().any(|root| home.contains(root));
    let used = [module].into_iter().chain(tests.modules.iter().filter(is_used));
    let mut namesakes: Vec<_> = used.filter_map(|own| program.modules.iter().find(|it| it.name == own.name)).collect();
    if namesakes.first().is_none_or(|first| first.name != module.name) {
        namesakes.extend(&program.modules);
    }
    let theirs = namesakes.iter().flat_map(|other| other.program.iter().chain(&other.libraries));
    let theirs: Vec<_> = theirs.filter(|&entry| !other_tests.contains(entry) && !is_framework(entry)).collect();
    let supplied: HashSet<_> = theirs.iter().filter_map(|entry| artifact(entry)).collect();
    let is_superseded = |entry: &Path| artifact(entry).is_some_and(|name| supplied.contains(&name));

    let first = home
        .iter()
        .filter(|&entry| own_tests.contains(entry) || (!own_programs.contains(entry) && is_framework(entry)));
    let last = module.test_libraries.iter().chain(&module.libraries);
    let last = last.filter(|&entry| !own_programs.contains(entry) && !is_superseded(entry));
    let mut seen = HashSet::new();
    first.chain(theirs).chain(last).filter(|&entry| seen.insert(entry)).cloned().collect()
}

fn is_framework(entry: &Path) -> bool {
    let holds = |root: Root| {
        let classes = root.class_files().unwrap_or_default();
        let own = classes.iter().filter(|name| FRAMEWORK_PACKAGES.iter().any(|package| name.starts_with(package)));
        own.count() * 3 > classes.len()
    };
    entry.is_file() && Root::open(entry).is_ok_and(holds)
}

/// A jar's name without its version: `guava` for `guava-33.0-jre.jar`. A tests jar is another artifact.
fn artifact(jar: &Path) -> Option<String> {
    let name = jar.file_name()?.to_str()?.strip_suffix(".jar")?;
    let mut dashes = name.match_indices('-').map(|(dash, _)| dash);
    let version = dashes.find(|&dash| name[dash + 1..].starts_with(|c: char| c.is_ascii_digit()))?;
    // Maven keeps a jar under GROUP/ARTIFACT/VERSION, and many groups have an artifact called `core`.
    let is_in_repository = jar.ancestors().nth(2).is_some_and(|folder| folder.ends_with(&name[..version]));
    let group = jar.ancestors().nth(3).filter(|_| is_in_repository).unwrap_or(Path::new(""));
    Some(format!("{}:{}:{}", group.display(), &name[..version], name.ends_with("-tests")))
}

/// Writes the test classes on `home` that cannot link on `away` into `folder`, patched.
fn write_patch(
    home: &[PathBuf],
    away: &[PathBuf],
    tests: &Build,
    jdk: &JdkClasses,
    folder: &Path,
) -> Result<Stubs, Error> {
    let (mut classes, mut seen) = (Vec::new(), HashSet::new());
    for entry in home.iter().filter(|&entry| tests.modules.iter().any(|module| module.tests.contains(entry))) {
        let root = Root::open(entry)?;
        for name in root.class_files()?.into_iter().filter(|name| seen.insert(name.clone())) {
            classes.extend(root.read(&name)?);
        }
    }
    let (home, away) = (Resolver::open(jdk, home)?, Resolver::open(jdk, away)?);
    let patch = link::patch(&home, &away, &classes);
    home.close()?;
    away.close()?;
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
    let chosen =
        chosen.unwrap_or_else(|| runnable.iter().collect()).into_iter().filter(|class| stubs.class(class).is_none());
    Ok(chosen.map(Selected::whole).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(names: &str) -> Vec<PathBuf> {
        names.split_whitespace().map(|name| Path::new("/none").join(name)).collect()
    }

    fn module(name: &str, version: u32, libraries: &str, test_libraries: &str) -> Module {
        Module {
            name: name.into(),
            program: paths(&format!("{name}{version}")),
            tests: paths(&format!("{name}-tests{version}")),
            libraries: paths(libraries),
            test_libraries: paths(test_libraries),
            ..Module::default()
        }
    }

    fn build(modules: impl Into<Vec<Module>>) -> Build {
        Build { modules: modules.into(), ..Build::default() }
    }

    #[test]
    fn libraries_are_the_programs_and_those_only_the_tests_have_come_last() {
        let old = build([module("old", 1, "json-1.0.jar dropped-2.jar", "mocks-1.jar")]);
        let new = build([module("new", 2, "json-2.0.jar", "mocks-2.jar")]);
        assert_eq!(
            away_path(&old.modules[0], &old, &new),
            paths("old-tests1 new2 json-2.0.jar mocks-1.jar dropped-2.jar")
        );
    }

    #[test]
    fn siblings_give_their_tests_from_one_version_and_their_program_from_the_other() {
        let version = |n| {
            let app = module("app", n, &format!("core{n}"), &format!("core-tests{n} fake{n}"));
            build([module("core", n, "", ""), module("fake", n, "", ""), module("other", n, "", ""), app])
        };
        let (old, new) = (version(1), version(2));
        assert_eq!(away_path(&old.modules[3], &old, &new), paths("app-tests1 core-tests1 app2 core2 fake2"));
    }
}
