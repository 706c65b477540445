//! What the folder names of Maven, Gradle and the IDEs say about a class path entry that the build's notes do not name.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::output::Output;

/// The project's roots that this entry is, or stands for, or sits beside.
pub fn roots_around(entry: &Path, jvm_started: SystemTime) -> Vec<Output> {
    if entry.is_dir() { roots_around_folder(entry, jvm_started) } else { roots_packed_in(entry) }
}

fn roots_around_folder(folder: &Path, jvm_started: SystemTime) -> Vec<Output> {
    let is_tests = is_named_for_tests(folder);
    let mut roots = vec![Output { path: folder.to_owned(), is_tests }];
    if is_tests && let Some(build) = build_folder_of(folder) {
        roots.extend(class_folders_in(build, false).into_iter().map(|path| Output { path, is_tests: false }));
    } else if !is_program_output(folder) && was_created_after(folder, jvm_started) {
        // A test that compiles classes into a scratch folder does not add them to the program.
        roots.clear();
    }
    roots
}

fn was_created_after(folder: &Path, time: SystemTime) -> bool {
    fs::metadata(folder).and_then(|folder| folder.created()).is_ok_and(|created| created > time)
}

fn roots_packed_in(jar: &Path) -> Vec<Output> {
    let Some(build) = build_folder_of_jar(jar) else { return Vec::new() };
    let is_tests = is_named_for_tests(jar);
    // A module's jar may have libraries shaded into it, so the folders that it was packed from count in its place.
    let mut paths = class_folders_in(build, is_tests);
    if paths.is_empty() {
        paths.push(jar.to_owned());
    }
    paths.into_iter().map(|path| Output { path, is_tests }).collect()
}

/// Whether a folder has the name that Maven or Gradle gives to a program's classes.
pub fn is_program_output(folder: &Path) -> bool {
    matches!(name(folder, 0), "classes" | "main") && !is_named_for_tests(folder)
}

/// The name of the path itself, or of a folder above it; empty if there is none.
fn name(path: &Path, levels_up: usize) -> &str {
    path.ancestors().nth(levels_up).and_then(Path::file_name).and_then(|name| name.to_str()).unwrap_or_default()
}

fn is_named_for_tests(entry: &Path) -> bool {
    let own = name(entry, 0);
    if let Some(jar) = own.strip_suffix(".jar") {
        return jar.ends_with("-tests") || jar.ends_with("-test-fixtures");
    }
    match [name(entry, 1), name(entry, 2)] {
        ["production", "out"] => false,
        ["test", "out"] => true,
        _ => {
            own.starts_with("test")
                || own.ends_with("Test")
                || own.split(['-', '_']).any(|word| matches!(word, "test" | "tests"))
        }
    }
}

/// Maven's `target` or Gradle's `build`, for a folder of classes inside it.
fn build_folder_of(classes: &Path) -> Option<&Path> {
    match [name(classes, 0), name(classes, 2)] {
        ["test-classes", _] => classes.parent(),
        [_, "classes"] => classes.ancestors().nth(3),
        _ => None,
    }
}

/// The same, for a jar where the build would have packed it.
fn build_folder_of_jar(jar: &Path) -> Option<&Path> {
    if jar.extension()? != "jar" {
        return None;
    }
    match [name(jar, 1), name(jar, 2)] {
        ["target", _] => jar.parent(),
        ["libs", "build"] => jar.ancestors().nth(2),
        _ => None,
    }
}

/// Those that exist, by Gradle's layout or else by Maven's.
fn class_folders_in(build: &Path, of_tests: bool) -> Vec<PathBuf> {
    let source_sets: &[&str] = if of_tests { &["test", "testFixtures"] } else { &["main"] };
    let mut folders = Vec::new();
    for language in ["java", "kotlin", "groovy", "scala"] {
        folders.extend(source_sets.iter().map(|set| build.join("classes").join(language).join(set)));
    }
    folders.retain(|folder| folder.is_dir());
    let of_maven = build.join(if of_tests { "test-classes" } else { "classes" });
    // In Gradle's `build`, `classes` holds the languages' folders and is no root.
    if folders.is_empty() && name(build, 0) != "build" && of_maven.is_dir() {
        folders.push(of_maven);
    }
    folders
}
