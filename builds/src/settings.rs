//! Reads the settings that a Maven or Gradle project keeps in its `suitescope.toml`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::Result;
use crate::toml_file::TomlFile;

const FILE: &str = "suitescope.toml";
/// With this key the file describes a build, and so is a manifest.
const MANIFEST_KEY: &str = "program";
/// The manifest's key is among them, so that a slip in it is named as such.
const KEYS: [&str; 10] = [
    "build-args",
    "jvm-args",
    "test-include",
    "test-exclude",
    "include",
    "exclude",
    "ignore",
    "dismissed",
    "receivers",
    MANIFEST_KEY,
];

/// What a team would otherwise pass as flags to every command.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub build_args: Vec<String>,
    pub jvm_args: Vec<String>,
    /// Globs on test classes.
    pub test_include: Vec<String>,
    pub test_exclude: Vec<String>,
    /// Globs on the program's classes, which say what is measured.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Globs on the files whose changes select no test.
    pub ignore: Vec<String>,
    /// The ids of advice that is not to be shown again.
    pub dismissed: Vec<String>,
    /// The most distinct receivers to count per method and test.
    pub receivers: Option<u32>,
}

impl Settings {
    /// The defaults where the folder has no such file, or where that is a manifest.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        match file_in(folder)? {
            Some(file) if !file.has_key(MANIFEST_KEY)? => file.parse(&KEYS),
            _ => Ok(Self::default()),
        }
    }
}

/// The folder's `suitescope.toml`, if that describes its build.
pub(crate) fn manifest_in(folder: &Path) -> Result<Option<PathBuf>> {
    match file_in(folder)? {
        Some(file) if file.has_key(MANIFEST_KEY)? => Ok(Some(file.path)),
        _ => Ok(None),
    }
}

fn file_in(folder: &Path) -> Result<Option<TomlFile>> {
    let path = folder.join(FILE);
    if path.is_file() { TomlFile::read(&path).map(Some) } else { Ok(None) }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn folder_with(text: impl AsRef<[u8]>) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(FILE), text).unwrap();
        folder
    }

    #[track_caller]
    fn check(text: &str, expected: Settings) {
        assert_eq!(Settings::in_folder(folder_with(text).path()).unwrap(), expected);
    }

    #[track_caller]
    fn check_refused(text: impl AsRef<[u8]>, line: usize, words: &str) {
        let error = Settings::in_folder(folder_with(text).path()).unwrap_err().to_string();
        assert!(error.contains(&format!("{FILE}:{line}: ")) && error.contains(words), "{error}");
    }

    #[test]
    fn every_key_fills_its_own_field() {
        let lists: String = KEYS[..8].iter().map(|key| format!("{key} = ['{key}']\n")).collect();
        let list = |key: &str| vec![key.to_owned()];
        let expected = Settings {
            build_args: list("build-args"),
            jvm_args: list("jvm-args"),
            test_include: list("test-include"),
            test_exclude: list("test-exclude"),
            include: list("include"),
            exclude: list("exclude"),
            ignore: list("ignore"),
            dismissed: list("dismissed"),
            receivers: Some(0),
        };
        check(&format!("{lists}receivers = 0"), expected);
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let expected = Settings { ignore: vec!["a".into()], receivers: Some(5), ..Settings::default() };
        check("\u{feff}receivers = 5\r\nignore = [\r\n  'a',\r\n]\r\n", expected);
    }

    #[test]
    fn only_a_file_with_a_program_is_a_manifest() {
        let manifest = "program = ['out']\ntests = ['out']\njvm-args = ['-Xmx1g']";
        check(manifest, Settings::default());
        assert!(manifest_in(folder_with(manifest).path()).unwrap().is_some());
        assert!(manifest_in(folder_with("# program = []\nignore = ['program']").path()).unwrap().is_none());
    }

    #[test]
    fn a_folder_without_the_file_has_the_defaults() {
        assert_eq!(Settings::in_folder(tempfile::tempdir().unwrap().path()).unwrap(), Settings::default());
    }

    #[test]
    fn the_first_unknown_key_is_refused_with_the_nearest_known_one() {
        check_refused("\u{feff}ignore = []\r\n\r\ntest_exclude = []\r\nabc = 1", 3, "is `test-exclude`");
        check_refused("JVM-ARG = []", 1, "is `jvm-args`");
        check_refused("programs = ['out']\ntests = ['out']", 1, "is `program`");
    }

    #[test]
    fn a_wrong_type_is_refused_with_its_line() {
        check_refused("ignore = []\nbuild-args = '-Pfast'", 2, "expected a list in brackets");
        check_refused("\n\nreceivers = -1", 3, "expected a number, 0 or more");
    }

    #[test]
    fn what_is_not_toml_is_refused_with_its_line() {
        check_refused("ignore = []\nignore = []", 2, "duplicate key");
        check_refused(b"ignore = []\n# caf\xe9", 2, "save the file as UTF-8");
    }
}
