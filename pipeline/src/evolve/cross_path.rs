//! The class path on which one version's tests meet another version's program.
//!
//! Test code, its resources, its framework and the working folder come from the tests' version. Program classes,
//! their resources and their libraries come from the other, with libraries that only the tests' version has last.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use suitescope_classfile::Root;
use suitescope_profile::{Build, Module};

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

/// `module` is one of `tests`.
pub(super) fn cross_path(module: &Module, tests: &Build, program: &Build) -> Vec<PathBuf> {
    let own_programs = roots(tests, |it| &it.program);
    let own_tests = roots(tests, |it| &it.tests);
    let own_path = module.class_path();
    let is_test_code =
        |entry: &&PathBuf| own_tests.contains(entry) || !own_programs.contains(entry) && is_framework(entry);
    let test_code = own_path.iter().filter(is_test_code);

    let other_tests = roots(program, |it| &it.tests);
    let other_program =
        counterparts(module, tests, program).into_iter().flat_map(|it| it.program.iter().chain(&it.libraries));
    let other_program: Vec<_> =
        other_program.filter(|entry| !other_tests.contains(entry) && !is_framework(entry)).collect();

    let supplied: HashSet<_> = other_program.iter().filter_map(|entry| artifact(entry)).collect();
    let is_superseded = |entry: &Path| artifact(entry).is_some_and(|name| supplied.contains(&name));
    let own_libraries = module.test_libraries.iter().chain(&module.libraries);
    let own_libraries = own_libraries.filter(|entry| !own_programs.contains(entry) && !is_superseded(entry));

    let mut seen = HashSet::new();
    test_code.chain(other_program).chain(own_libraries).filter(|&entry| seen.insert(entry)).cloned().collect()
}

fn roots(build: &Build, of: fn(&Module) -> &Vec<PathBuf>) -> HashSet<&PathBuf> {
    build.modules.iter().flat_map(of).collect()
}

/// The other version's namesakes of the module and of those that it uses. Without one of its own it gets them all.
fn counterparts<'p>(module: &Module, tests: &Build, program: &'p Build) -> Vec<&'p Module> {
    let own_path = module.class_path();
    let is_used = |own: &&Module| own.program.iter().any(|root| own_path.contains(root));
    let used = [module].into_iter().chain(tests.modules.iter().filter(is_used));
    let mut namesakes: Vec<_> = used.filter_map(|own| program.modules.iter().find(|it| it.name == own.name)).collect();
    if namesakes.first().is_none_or(|first| first.name != module.name) {
        namesakes.extend(&program.modules);
    }
    namesakes
}

fn is_framework(entry: &Path) -> bool {
    let holds = |root: Root| {
        let classes = root.class_files().unwrap_or_default();
        let own = classes.iter().filter(|name| FRAMEWORK_PACKAGES.iter().any(|package| name.starts_with(package)));
        // A fat jar that only bundles a framework is a library.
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
    let group = if is_in_repository { jar.ancestors().nth(3)? } else { Path::new("") };
    Some(format!("{}:{}:{}", group.display(), &name[..version], name.ends_with("-tests")))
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
            cross_path(&old.modules[0], &old, &new),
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
        assert_eq!(cross_path(&old.modules[3], &old, &new), paths("app-tests1 core-tests1 app2 core2 fake2"));
    }
}
