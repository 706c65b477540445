//! Makes a module of the notes of one project and its test tasks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use suitescope_classfile::variant;
use suitescope_notes::Note;
use suitescope_profile::{Module, SurefireVersion};

use super::siblings::unique;
use super::{frameworks, jvm_args, unfollowed};

/// Where tasks disagree on a setting, the first one's holds.
pub(super) fn from_notes(project: &Note, tasks: &[&Note]) -> Module {
    let main = tasks.first().copied().unwrap_or(project);
    let tests = gather("tests", &[&[project], tasks].concat());

    // A task knows its class path better than the project does.
    let users = if tasks.is_empty() { &[project] } else { tasks };
    let program = program_roots(project, users);
    let is_own = |path: &PathBuf| program.contains(path) || tests.contains(path);
    let mut libraries = gather("library", users);
    libraries.retain(|path| !is_own(path));
    let mut test_libraries = gather("test-library", users);
    test_libraries.retain(|path| !is_own(path) && !libraries.contains(path));

    let engines = frameworks::engines(main);
    Module {
        workdir: main.paths("workdir").pop().unwrap_or_else(|| project.folder().into()),
        program,
        tests,
        libraries,
        test_libraries,
        program_sources: project.paths("program-source"),
        test_sources: project.paths("test-source"),
        java_home: java_home(main),
        jvm_args: jvm_args::of(main),
        environment: environment(main),
        tag_include: main.texts("tag-include"),
        tag_exclude: main.texts("tag-exclude"),
        engine_include: engines.include,
        engine_exclude: engines.exclude,
        // Surefire drops the suite files when it is told which tests to run.
        suite_files: if main.one("only").is_some() { Vec::new() } else { main.paths("testng-suite") },
        forks_per_class: main.is("forks-per-class"),
        unfollowed: unfollowed::settings(tasks),
        surefire: oldest_surefire(tasks),
        ..Module::default()
    }
}

/// A multi-release build may put one release's classes on the class path too. The agent finds them as the program's, so
/// a build that called them a library would never equal the one in its own profile.
fn program_roots(project: &Note, users: &[&Note]) -> Vec<PathBuf> {
    let own = project.paths("program");
    let is_variants = |path: &PathBuf| own.iter().any(|root| path.parent() == Some(&root.join(variant::FOLDER)));
    let variants = [gather("library", users), gather("test-library", users)].concat().into_iter().filter(is_variants);
    unique(own.iter().cloned().chain(variants))
}

/// The folder's name, with as much of its path as tells it from the others of `all`.
pub(super) fn name(folder: &Path, all: &BTreeSet<PathBuf>) -> String {
    let parts: Vec<_> = folder.iter().collect();
    let mut endings = (0..parts.len()).rev().map(|start| parts[start..].iter().collect::<PathBuf>());
    let ending = endings.find(|ending| all.iter().filter(|other| other.ends_with(ending)).count() == 1);
    ending.unwrap_or_default().to_string_lossy().into()
}

fn gather(key: &str, notes: &[&Note]) -> Vec<PathBuf> {
    unique(notes.iter().flat_map(|note| note.paths(key)))
}

/// That of the task's own `bin/java`, or else the build tool's.
fn java_home(task: &Note) -> Option<PathBuf> {
    let own = task.paths("java").into_iter().find_map(|java| Some(java.parent()?.parent()?.to_owned()));
    own.or_else(|| task.paths("java-home").pop())
}

fn environment(task: &Note) -> Vec<(String, String)> {
    let variables = task.all("environment").filter_map(|text| text.split_once('='));
    variables.map(|(name, value)| (name.into(), value.into())).collect()
}

/// What the oldest can read, all can.
fn oldest_surefire(tasks: &[&Note]) -> Option<String> {
    let versions = tasks.iter().filter_map(|note| note.one("version"));
    versions.min_by_key(|version| SurefireVersion::parse(version)).map(String::from)
}
