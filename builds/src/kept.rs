//! Keeps a finished build or download with a list of its files, and serves it only while they are all there.
//!
//! Cleaners of temporary files remove old files and leave their folders, which would pass for a version without tests.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::At;
use crate::store::Entry;

pub(crate) const FILE: &str = "build.json";
/// A Gradle daemon goes on changing this folder after the build.
const RESTLESS: &str = ".gradle";

#[derive(Serialize, Deserialize)]
struct Kept<T> {
    value: T,
    files: Files,
}

/// Each path, with its length if that must stay the same.
type Files = BTreeMap<String, Option<u64>>;

/// `None` if nothing is kept, or if one of its files is lost.
pub(crate) fn load<T: DeserializeOwned>(entry: &Entry) -> Option<T> {
    let Kept { value, files } = entry.load(FILE)?;
    let is_there = |(path, length): (&String, &Option<u64>)| {
        fs::metadata(path).is_ok_and(|found| length.is_none_or(|length| length == found.len()))
    };
    files.iter().all(is_there).then_some(value)
}

/// The files in `needed` must keep their lengths. The entry's others must only stay, as tests may write to them.
pub(crate) fn save(entry: &Entry, value: &impl Serialize, needed: &[PathBuf]) -> Result<()> {
    let mut files = Files::new();
    for child in fs::read_dir(&entry.folder).at(&entry.folder)? {
        let child = child.at(&entry.folder)?.path();
        if child.is_dir() {
            list(&child, &mut files, Length::Free).at(&child)?;
        }
    }
    for root in needed {
        list(root, &mut files, Length::Fixed).at(root)?;
    }
    entry.save(FILE, &Kept { value, files })
}

/// Whether a file's length may change.
#[derive(Clone, Copy, PartialEq)]
enum Length {
    Fixed,
    Free,
}

/// Adds `path` and all under it, without entering links.
fn list(path: &Path, files: &mut Files, length: Length) -> io::Result<()> {
    let (Ok(found), Some(name)) = (fs::metadata(path), path.to_str()) else { return Ok(()) };
    files.insert(name.into(), if found.is_file() && length == Length::Fixed { Some(found.len()) } else { None });
    if found.is_dir() && !path.is_symlink() && !path.ends_with(RESTLESS) {
        for child in fs::read_dir(path)? {
            list(&child?.path(), files, length)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Store;

    /// `contents` of `None` removes the file.
    #[track_caller]
    fn check(file: &str, contents: Option<&str>, still_serves: bool) {
        let folder = tempfile::tempdir().unwrap();
        let entry = Store::new(folder.path().into()).entry("key").unwrap();
        let classes = entry.fresh("tree/classes").unwrap();
        let tree = entry.folder.join("tree");
        for name in ["classes/ATest.class", "data.csv"] {
            fs::write(tree.join(name), "whole").unwrap();
        }
        save(&entry, &7, &[classes]).unwrap();
        match contents {
            Some(contents) => fs::write(tree.join(file), contents).unwrap(),
            None => fs::remove_file(tree.join(file)).unwrap(),
        }
        assert_eq!(load(&entry) == Some(7), still_serves);
    }

    #[test]
    fn a_build_that_lost_something_is_not_served() {
        check("classes/ATest.class", None, false);
        check("classes/ATest.class", Some(""), false);
        check("data.csv", None, false);
    }

    #[test]
    fn tests_may_write_in_their_folder() {
        check("data.csv", Some("more than before"), true);
        check("output.txt", Some("new"), true);
    }
}
