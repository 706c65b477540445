//! Where the build says that it has put the project's classes, read from its notes while it runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::class_folders;
use suitescope_notes::Note;

use super::output::Output;
use super::paths::resolved;

/// A note's key for jars, and its key for the folders that went into them.
struct Packing {
    jars: &'static str,
    folders: &'static str,
}

const PACKINGS: [Packing; 3] = [
    Packing { jars: "program-jar", folders: "program" },
    Packing { jars: "tests-jar", folders: "tests" },
    Packing { jars: "fixtures-jar", folders: "fixtures" },
];

#[derive(Default)]
pub struct Noted {
    folder: PathBuf,
    /// The notes that are taken in.
    read: FxHashSet<PathBuf>,
    /// When the folder last changed, once all its notes of that time are read.
    complete_as_of: Option<SystemTime>,
    /// By folder or jar, the roots that a class path with it has.
    roots_of: FxHashMap<PathBuf, Vec<Output>>,
    /// Where the project's jars are.
    jar_folders: FxHashSet<PathBuf>,
    /// The modules' folders and outputs that nobody has asked for yet.
    new_paths: Vec<PathBuf>,
}

impl Noted {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder, ..Self::default() }
    }

    /// Reads the notes that are new, and returns the program's folders that they are the first to name.
    pub fn catch_up(&mut self) -> Vec<PathBuf> {
        let Ok(changed) = fs::metadata(&self.folder).and_then(|folder| folder.modified()) else { return Vec::new() };
        if self.complete_as_of == Some(changed) {
            return Vec::new();
        }
        let mut is_complete = is_settled(changed);
        let mut program = Vec::new();
        for file in suitescope_notes::files_in(&self.folder).unwrap_or_default() {
            if self.read.contains(&file) {
                continue;
            }
            match fs::read_to_string(&file) {
                Ok(text) if text.ends_with('\n') => {
                    program.extend(self.take_in(&text));
                    self.read.insert(file);
                }
                // The build is still writing it.
                _ => is_complete = false,
            }
        }
        self.complete_as_of = is_complete.then_some(changed);
        program
    }

    /// Each module's folder and outputs, from the notes that were read since the last call.
    pub fn take_new_paths(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.new_paths)
    }

    /// Returns the program's folders that were not known.
    fn take_in(&mut self, text: &str) -> Vec<PathBuf> {
        let note = Note::parse_only(text, is_wanted);
        let program = outputs_in(&note, "program");
        self.new_paths.extend(note.one("folder").map(|folder| resolved(Path::new(folder))));
        self.new_paths.extend(program.iter().map(|output| output.path.clone()));
        let mut new_program = Vec::new();
        for output in &program {
            if self.roots_of.insert(output.path.clone(), vec![output.clone()]).is_none() {
                new_program.push(output.path.clone());
            }
        }
        for tests in outputs_in(&note, "tests") {
            self.new_paths.push(tests.path.clone());
            // A task's note names its tests again, and no program.
            let known = self.roots_of.entry(tests.path.clone()).or_insert_with(|| vec![tests]);
            if known.len() == 1 {
                known.extend(program.iter().cloned());
            }
        }
        for Packing { jars, folders } in PACKINGS {
            // Until Maven has packed a module, its artifact is the folder itself.
            for jar in paths_in(&note, jars).into_iter().filter(|jar| !jar.is_dir()) {
                self.jar_folders.extend(jar.parent().map(PathBuf::from));
                self.roots_of.insert(jar, outputs_in(&note, folders));
            }
        }
        new_program
    }

    /// The project's roots that this entry of a class path is, or stands for, or sits beside; `None` if no note knows it.
    pub fn roots_around(&self, entry: &Path) -> Option<Vec<Output>> {
        if let Some(roots) = self.roots_of.get(entry) {
            return Some(roots.iter().flat_map(folders_of).collect());
        }
        // One of the Java modules that Maven 4 compiles side by side.
        let output = self.roots_of.get(entry.parent()?)?.first()?;
        entry.is_dir().then(|| vec![Output { path: entry.into(), is_tests: output.is_tests }])
    }

    /// Whether a jar lies beside one of the project's, as a shaded jar does.
    pub fn is_beside_a_jar(&self, jar: &Path) -> bool {
        jar.parent().is_some_and(|folder| self.jar_folders.contains(folder))
    }
}

/// A note can be long, and most of it is for others.
fn is_wanted(key: &str) -> bool {
    key == "folder" || PACKINGS.iter().any(|packing| key == packing.jars || key == packing.folders)
}

fn paths_in(note: &Note, key: &str) -> Vec<PathBuf> {
    note.all(key).map(|path| resolved(&note.folder().join(path))).collect()
}

fn outputs_in(note: &Note, key: &str) -> Vec<Output> {
    paths_in(note, key).into_iter().map(|path| Output { path, is_tests: key != "program" }).collect()
}

/// Whether a further change to the folder would give it another time. File systems round times down.
fn is_settled(changed: SystemTime) -> bool {
    let has_fractions = changed.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() > 0);
    let tick = if has_fractions { Duration::from_millis(20) } else { Duration::from_secs(2) };
    changed.elapsed().is_ok_and(|elapsed| elapsed > tick)
}

fn folders_of(output: &Output) -> Vec<Output> {
    class_folders(&output.path).into_iter().map(|path| Output { path, is_tests: output.is_tests }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: &str = "program\tout/a\ntests\tout/b\nprogram-jar\tdist/x.zip\ntests-jar\tdist/y.jar\n";

    /// A project whose folders' names say nothing.
    fn project(files: &[&str]) -> tempfile::TempDir {
        let project = tempfile::tempdir().unwrap();
        for file in files.iter().chain(&["notes/none"]).map(|file| project.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        project
    }

    fn write_note(project: &Path) {
        fs::write(project.join("notes/1.note"), format!("kind\tproject\nfolder\t{}\n{NOTE}", project.display()))
            .unwrap();
    }

    #[track_caller]
    fn check(files: &[&str], entry: &str, expected: Option<&str>) {
        let project = project(files);
        let base = resolved(project.path());
        write_note(&base);
        let mut noted = Noted::in_folder(base.join("notes"));
        noted.catch_up();
        let describe = |root: &Output| {
            let role = if root.is_tests { "tests" } else { "program" };
            format!("{role} {}", root.path.strip_prefix(&base).unwrap().display())
        };
        let found = noted.roots_around(&base.join(entry));
        assert_eq!(found.map(|roots| roots.iter().map(describe).collect::<Vec<_>>().join(", ")).as_deref(), expected);
    }

    #[test]
    fn entries_are_what_the_notes_say() {
        let files = ["out/a/A.class", "out/b/B.class"];
        check(&files, "out/a", Some("program out/a"));
        check(&files, "out/b", Some("tests out/b, program out/a"));
        check(&files, "dist/x.zip", Some("program out/a"));
        check(&files, "dist/y.jar", Some("tests out/b"));
        check(&files, "dist/library.jar", None);
    }

    #[test]
    fn java_modules_side_by_side_are_each_a_root() {
        let files = ["out/a/one/module-info.class", "out/a/two/module-info.class"];
        check(&files, "out/a/two", Some("program out/a/two"));
        check(&files, "dist/x.zip", Some("program out/a/one, program out/a/two"));
    }

    #[test]
    fn a_note_is_read_once_and_when_it_is_whole() {
        let project = project(&["notes/1.note"]);
        let mut noted = Noted::in_folder(project.path().join("notes"));
        assert!(noted.catch_up().is_empty());
        write_note(project.path());
        assert_eq!(noted.catch_up(), [resolved(&project.path().join("out/a"))]);
        assert!(noted.catch_up().is_empty());
    }
}
