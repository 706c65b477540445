//! Waits for a saved edit in a project.
//!
//! It compares files' times and sizes, which also works on network and container mounts, and which finds an edit that
//! was saved while the tests ran.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use suitescope_os::interrupt::{self, Interrupted};
use walkdir::{DirEntry, WalkDir};

const LOOK_EVERY: Duration = Duration::from_millis(200);
/// Beside a build file, these hold what the build makes.
const OUTPUT_FOLDERS: [&str; 5] = ["bin", "build", "node_modules", "out", "target"];
const BUILD_FILES: [&str; 5] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
/// These are edited by people, however often.
const SOURCE_ENDINGS: [&str; 4] = ["groovy", "java", "kt", "scala"];

#[derive(PartialEq, Eq)]
struct Stamp {
    written: Option<SystemTime>,
    length: u64,
}

pub struct Watcher {
    folder: PathBuf,
    results: PathBuf,
    seen: BTreeMap<PathBuf, Stamp>,
    /// The files that changed during the last run.
    written_in_last_run: BTreeSet<PathBuf>,
}

impl Watcher {
    /// Both folders are absolute. Edits count from now.
    pub fn new(folder: &Path, results: &Path) -> Self {
        let (folder, results) = (folder.into(), results.into());
        let mut watcher = Self { folder, results, seen: BTreeMap::new(), written_in_last_run: BTreeSet::new() };
        watcher.changes();
        watcher
    }

    /// Call this after a run. It returns once there is an edit that the run may not have seen, and names one file.
    pub fn wait(&mut self) -> Result<PathBuf, Interrupted> {
        let mut edited = self.edited_during_run();
        loop {
            let looking = Instant::now();
            let changes = self.changes();
            // An editor may save several files, or one in several steps.
            match edited {
                Some(file) if changes.is_empty() => return Ok(file.strip_prefix(&self.folder).unwrap_or(&file).into()),
                _ => edited = edited.or(changes.into_iter().next()),
            }
            // A large project is looked at less often, so that waiting costs a tenth of a core at most.
            let next_look = Instant::now() + LOOK_EVERY.max(looking.elapsed() * 9);
            while Instant::now() < next_look {
                interrupt::check()?;
                thread::sleep(LOOK_EVERY / 4);
            }
        }
    }

    /// A file that the build or a test writes would start run after run. So one that changes in two in a row is no edit.
    fn edited_during_run(&mut self) -> Option<PathBuf> {
        let written = self.changes();
        let is_edit = |file: &&PathBuf| {
            let has_ending = |endings: &[&str]| endings.iter().any(|it| file.extension().is_some_and(|own| own == *it));
            let is_made = has_ending(&["class", "jar", "log"]) || self.written_in_last_run.contains(*file);
            !is_made || has_ending(&SOURCE_ENDINGS) && !is_generated(file.strip_prefix(&self.folder).unwrap_or(file))
        };
        let edited = written.iter().find(is_edit).cloned();
        self.written_in_last_run = written;
        edited
    }

    /// The files that were written, added or deleted since the last look.
    fn changes(&mut self) -> BTreeSet<PathBuf> {
        let walk = WalkDir::new(&self.folder).into_iter().filter_entry(|entry| self.is_watched(entry));
        let mut now = BTreeMap::new();
        for entry in walk.flatten().filter(|entry| !entry.file_type().is_dir()) {
            if let Ok(file) = entry.path().metadata() {
                now.insert(entry.into_path(), Stamp { written: file.modified().ok(), length: file.len() });
            }
        }
        let before = std::mem::replace(&mut self.seen, now);
        let differs = |file: &&PathBuf| before.get(*file) != self.seen.get(*file);
        before.keys().chain(self.seen.keys()).filter(differs).cloned().collect()
    }

    fn is_watched(&self, entry: &DirEntry) -> bool {
        let name = entry.file_name().to_string_lossy();
        // Editors keep their swap and backup files under such names.
        let is_hidden = name.starts_with(['.', '#']) && name != ".mvn" || name.ends_with('~');
        let is_output = OUTPUT_FOLDERS.contains(&&*name)
            && BUILD_FILES.iter().any(|file| entry.path().with_file_name(file).exists());
        entry.depth() == 0 || !is_hidden && !is_output && entry.path() != self.results
    }
}

fn is_generated(file: &Path) -> bool {
    file.iter().any(|part| part.to_string_lossy().starts_with("generated") || part == "gen")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Each list is the files that are written during one run. `reruns` says after which of them another starts.
    #[track_caller]
    fn check(runs: &[&[&str]], reruns: &[bool]) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("pom.xml"), "").unwrap();
        let mut watcher = Watcher::new(folder.path(), &folder.path().join("results"));
        let mut found = Vec::new();
        for (length, files) in runs.iter().enumerate() {
            for file in files.iter().map(|file| folder.path().join(file)) {
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, "x".repeat(length)).unwrap();
            }
            found.push(watcher.edited_during_run().is_some());
        }
        assert_eq!(found, reruns);
    }

    #[test]
    fn an_edit_during_a_run_starts_another() {
        check(&[&["src/A.java"], &["src/A.java"], &[]], &[true, true, false]);
    }

    #[test]
    fn what_the_build_and_editors_write_starts_none() {
        check(&[&["target/a.txt", "results/profile", ".git/index", "src/.A.java.swp", "classes/A.class"]], &[false]);
    }

    #[test]
    fn a_package_named_like_an_output_folder_is_watched() {
        check(&[&["src/build/A.java"]], &[true]);
    }

    #[test]
    fn a_file_that_every_run_writes_starts_only_one() {
        check(&[&["out.csv"], &["out.csv"], &["out.csv"]], &[true, false, false]);
    }
}
