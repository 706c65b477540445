//! How the modules of a build use each other.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use suitescope_notes::Note;
use suitescope_profile::Module;

/// The keys under which a project's note has a jar, and the folders that went into it.
struct Output {
    jar: &'static str,
    folders: &'static str,
}

const OUTPUTS: [Output; 3] = [
    Output { jar: "program-jar", folders: "program" },
    Output { jar: "tests-jar", folders: "tests" },
    Output { jar: "fixtures-jar", folders: "fixtures" },
];
/// How the names of their jars start.
const TEST_FRAMEWORKS: [&str; 5] = ["junit", "testng", "assertj", "hamcrest", "mockito"];

/// Every form in which another module may have this project on its class path.
pub(super) fn outputs(project: &Note) -> impl Iterator<Item = PathBuf> {
    OUTPUTS.iter().flat_map(|output| [project.paths(output.jar), project.paths(output.folders)].concat())
}

/// Modules meet each other as jars, but are measured as the folders that went into those.
pub(super) fn unpack_jars(modules: &mut [Module], projects: &[Note]) {
    let mut contents = HashMap::new();
    for project in projects {
        for output in &OUTPUTS {
            contents.extend(project.paths(output.jar).into_iter().map(|jar| (jar, project.paths(output.folders))));
        }
    }
    for module in modules {
        let own = [&module.program[..], &module.tests].concat();
        for paths in [&mut module.libraries, &mut module.test_libraries] {
            let unpacked = paths.iter().flat_map(|path| contents.get(path).cloned().unwrap_or(vec![path.clone()]));
            *paths = unique(unpacked.filter(|path| !own.contains(path)));
        }
    }
}

/// A module that others use only in test scope is test code.
pub(super) fn mark_test_support(modules: &mut [Module]) {
    let support: Vec<bool> = modules.iter().map(|module| is_test_support(module, modules)).collect();
    for (module, is_support) in modules.iter_mut().zip(support) {
        if is_support {
            module.tests.append(&mut module.program);
            module.test_sources.append(&mut module.program_sources);
        }
    }
}

/// Libraries are listed with all that they need in turn, so one look finds every module that the program needs.
fn is_test_support(module: &Module, all: &[Module]) -> bool {
    let mut users = all.iter().filter(|other| is_among(module, &other.libraries));
    is_test_scoped(module, all) && users.all(|user| is_test_scoped(user, all) && is_built_on_a_framework(module))
}

fn is_test_scoped(module: &Module, all: &[Module]) -> bool {
    let mut testers = all.iter().filter(|other| is_among(module, &other.test_libraries));
    // A module of nothing but tests has the program itself in test scope, so alone it proves nothing.
    testers.any(|other| !other.program.is_empty() || is_built_on_a_framework(module))
}

fn is_among(module: &Module, paths: &[PathBuf]) -> bool {
    module.program.iter().any(|path| paths.contains(path))
}

fn is_built_on_a_framework(module: &Module) -> bool {
    let mut names = module.libraries.iter().filter_map(|path| path.file_name()?.to_str());
    names.any(|name| TEST_FRAMEWORKS.iter().any(|framework| name.starts_with(framework)))
}

/// Keeps the first of each, since a class path's order matters.
pub(super) fn unique(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    paths.filter(|path| seen.insert(path.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each module is `PROGRAM : LIBRARIES : TEST LIBRARIES`.
    #[track_caller]
    fn check(modules: &[&str], expected_support: &[&str]) {
        let mut modules: Vec<Module> = modules.iter().map(|text| parse(text)).collect();
        mark_test_support(&mut modules);
        let support = modules.iter().flat_map(|module| &module.tests).map(|path| path.to_str().unwrap());
        assert_eq!(support.collect::<Vec<_>>(), expected_support);
    }

    fn parse(text: &str) -> Module {
        let part = |position| text.split(':').nth(position).unwrap().split_whitespace().map(PathBuf::from).collect();
        Module { program: part(0), libraries: part(1), test_libraries: part(2), ..Module::default() }
    }

    #[test]
    fn a_module_that_is_used_only_in_test_scope_is_test_code() {
        check(&["kit::", "app::kit"], &["kit"]);
        check(&["kit::", "app::kit", "web:kit:"], &[]);
    }

    #[test]
    fn a_module_of_nothing_but_tests_marks_only_what_is_built_on_a_framework() {
        check(&["core::", "kit:junit-4.13.jar:", "::core kit"], &["kit"]);
    }
}
