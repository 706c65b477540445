//! Reads the notes that our Maven extension and Gradle init script leave: lines of a key, a tab and a value.

use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::Result;
use crate::error::At;

#[derive(Clone, Debug, Default)]
pub(crate) struct Note(Vec<(String, String)>);

impl Note {
    pub fn parse(text: &str) -> Self {
        let fact = |line: &str| {
            let (key, value) = line.split_once('\t')?;
            Some((key.into(), percent_decode_str(value).decode_utf8_lossy().into()))
        };
        Self(text.lines().filter_map(fact).collect())
    }

    pub fn all<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn one(&self, key: &str) -> Option<&str> {
        self.all(key).next()
    }

    pub fn is(&self, key: &str) -> bool {
        self.one(key) == Some("true")
    }

    pub fn texts(&self, key: &str) -> Vec<String> {
        self.all(key).map(String::from).collect()
    }

    /// Those that exist, with links resolved, so that equal files have equal paths.
    pub fn paths(&self, key: &str) -> Vec<PathBuf> {
        self.all(key).filter_map(|path| self.folder().join(path).canonicalize().ok()).collect()
    }

    /// The folder of the project that it is about.
    pub fn folder(&self) -> &Path {
        Path::new(self.one("folder").unwrap_or_default())
    }
}

/// In the order of their files' names.
pub(super) fn read(folder: &Path) -> Result<Vec<Note>> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder).at(folder)?.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "note"));
    files.sort();
    files.iter().map(|file| Ok(Note::parse(&fs::read_to_string(file).at(file)?))).collect()
}
