//! The notes that our Maven extension and Gradle init script leave while a build runs.
//!
//! A note is a file of facts about one project or one test task: lines of a key, a tab and a value. The command line
//! reads them afterwards, and the agent meanwhile, to learn where the build has put the project's classes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use percent_encoding::percent_decode_str;

/// The folder, beside a run's recordings, that holds its notes.
pub const FOLDER: &str = "notes";
const EXTENSION: &str = "note";

/// Facts in the order of their lines. A key may come several times, which makes it a list.
#[derive(Clone, Debug, Default)]
pub struct Note(Vec<Fact>);

#[derive(Clone, Debug)]
struct Fact {
    key: String,
    value: String,
}

impl Note {
    /// A value has `%` and line ends percent-encoded.
    pub fn parse(text: &str) -> Self {
        Self::parse_only(text, |_| true)
    }

    /// Keeps the facts whose keys are wanted. Most of a note is its list of libraries.
    pub fn parse_only(text: &str, is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut facts = Vec::new();
        for (key, value) in text.lines().filter_map(|line| line.split_once('\t')) {
            if is_wanted(key) {
                facts.push(Fact { key: key.into(), value: percent_decode_str(value).decode_utf8_lossy().into() });
            }
        }
        Self(facts)
    }

    /// Every value of the key, in order.
    pub fn all<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |fact| fact.key == key).map(|fact| fact.value.as_str())
    }

    /// The first value of the key.
    pub fn one(&self, key: &str) -> Option<&str> {
        self.all(key).next()
    }

    /// A flag that is missing is off.
    pub fn is(&self, key: &str) -> bool {
        self.one(key) == Some("true")
    }

    /// As [`Self::all`], owned.
    pub fn texts(&self, key: &str) -> Vec<String> {
        self.all(key).map(String::from).collect()
    }

    /// Those that exist, with links resolved, so that equal files have equal paths.
    pub fn paths(&self, key: &str) -> Vec<PathBuf> {
        self.all(key).filter_map(|path| dunce::canonicalize(self.folder().join(path)).ok()).collect()
    }

    /// The folder of the project that it is about.
    pub fn folder(&self) -> &Path {
        Path::new(self.one("folder").unwrap_or_default())
    }
}

/// All notes of a folder, in the order of their files' names.
pub fn read(folder: &Path) -> io::Result<Vec<Note>> {
    files_in(folder)?.iter().map(|file| Ok(Note::parse(&fs::read_to_string(file)?))).collect()
}

/// The files of a folder's notes, by name.
pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
    files.sort();
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_comes_again_is_a_list() {
        let note = Note::parse("arg\t-ea\nskip\ttrue\nno fact\narg\ta\tb%0A100%25\n");
        assert_eq!(note.texts("arg"), ["-ea", "a\tb\n100%"]);
        assert!(note.is("skip") && !note.is("arg") && !note.is("missing"));
    }

    #[test]
    fn paths_start_at_the_projects_folder_and_must_exist() {
        let folder = dunce::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
        let note = Note::parse(&format!("folder\t{}\nroot\tsrc\nroot\tmissing", folder.display()));
        assert_eq!(note.paths("root"), [folder.join("src")]);
    }
}
