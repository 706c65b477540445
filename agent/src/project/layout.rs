//! What the folder names of Maven, Gradle and the IDEs say about a class path entry that the build's notes do not name.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Output;

/// The project's roots that this entry is, or stands for, or sits beside.
pub fn roots_around(entry: &Path, jvm_started: SystemTime) -> Vec<Output> {
    let is_tests = is_named_for_tests(entry);
    if entry.is_dir() {
        let program = build_folder_of(entry).filter(|_| is_tests).map(|build| outputs(build, false));
        // A test that compiles classes into a scratch folder does not add them to the program.
        let is_scratch = program.is_none()
            && !is_program_output(entry)
            && fs::metadata(entry).and_then(|folder| folder.created()).is_ok_and(|created| created > jvm_started);
        let own = (!is_scratch).then(|| Output { path: entry.to_owned(), is_tests });
        return own
            .into_iter()
            .chain(program.into_iter().flatten().map(|path| Output { path, is_tests: false }))
            .collect();
    }
    let build = match [name(entry, 1), name(entry, 2)] {
        _ if entry.extension().is_none_or(|extension| extension != "jar") => None,
        ["target", _] => entry.parent(),
        ["libs", "build"] => entry.ancestors().nth(2),
        _ => None,
    };
    // A module's jar may have libraries shaded into it, so the folders that it was packed from count in its place.
    let folders = build.map(|build| outputs(build, is_tests));
    let roots = folders.map(|folders| if folders.is_empty() { vec![entry.to_owned()] } else { folders });
    roots.into_iter().flatten().map(|path| Output { path, is_tests }).collect()
}

pub fn is_program_output(folder: &Path) -> bool {
    matches!(name(folder, 0), "classes" | "main") && !is_named_for_tests(folder)
}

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

fn outputs(build: &Path, of_tests: bool) -> Vec<PathBuf> {
    let source_sets: &[&str] = if of_tests { &["test", "testFixtures"] } else { &["main"] };
    let languages = ["java", "kotlin", "groovy", "scala"].map(|language| build.join("classes").join(language));
    let gradle = languages.iter().flat_map(|language| source_sets.iter().map(|set| language.join(set)));
    let mut found: Vec<PathBuf> = gradle.filter(|folder| folder.is_dir()).collect();
    if found.is_empty() && name(build, 0) != "build" {
        found
            .extend(Some(build.join(if of_tests { "test-classes" } else { "classes" })).filter(|maven| maven.is_dir()));
    }
    found
}
