//! What commands keep beside the profile, each as one JSON object with a checksum.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::Error;
use super::folder::Results;
use super::ours::Kind;
use super::sealed;

/// A struct that a command keeps in the results folder. It must have a field.
pub trait Kept: Serialize + DeserializeOwned {
    /// Its file, in one of the folders that `clean` knows.
    const FILE: &'static str;
    /// What makes it anew, such as `suitescope mutate`.
    const MADE_BY: &'static str;
    /// How its file is told from a user's.
    const KIND: Kind = Kind::Kept;

    /// Reads what an earlier release stored without a checksum, if any did.
    fn of_format_1(_bytes: &[u8]) -> Option<Self> {
        None
    }

    /// `None` if the results folder has none.
    fn load(dir: &Path) -> Result<Option<Self>, Error> {
        let path = dir.join(Self::FILE);
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(source) => return Err(Error::Folder { path, source }),
        };
        decode(&bytes, path).map(Some)
    }

    /// Fails if [`Self::save`] would have to replace a user's file. A long command asks before it starts.
    fn check_replaceable(results: &Results) -> Result<(), Error> {
        results.file(Self::FILE, Self::KIND)?;
        Ok(())
    }

    fn save(&self, results: &Results) -> Result<(), Error> {
        let path = results.file(Self::FILE, Self::KIND)?;
        let folder = path.parent().unwrap_or(results.dir());
        let written = fs::create_dir_all(folder).and_then(|()| sealed::write(&path, self));
        written.map_err(|source| Error::Folder { path, source })
    }
}

pub(crate) fn decode<T: Kept>(bytes: &[u8], path: PathBuf) -> Result<T, Error> {
    sealed::open(bytes).or_else(|| T::of_format_1(bytes)).ok_or_else(|| match sealed::format_of(bytes) {
        Some(found) if found > sealed::FORMAT => Error::Newer { path, found, known: sealed::FORMAT },
        _ => Error::Damaged { path, made_by: T::MADE_BY },
    })
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Count {
        tests: u32,
    }

    impl Kept for Count {
        const FILE: &'static str = "flaky/count.json";
        const MADE_BY: &'static str = "suitescope count";
    }

    #[test]
    fn what_was_kept_comes_back_until_it_is_cleaned() {
        let dir = tempfile::tempdir().unwrap();
        let results = Results::open(dir.path(), || {}).unwrap();
        assert_eq!(Count::load(dir.path()).unwrap(), None);
        Count { tests: 3 }.save(&results).unwrap();
        assert_eq!(Count::load(dir.path()).unwrap(), Some(Count { tests: 3 }));
        results.clean().unwrap();
        assert!(!dir.path().exists());
    }

    #[test]
    fn damage_is_named_with_the_command_that_mends_it() {
        let dir = tempfile::tempdir().unwrap();
        Count { tests: 3 }.save(&Results::open(dir.path(), || {}).unwrap()).unwrap();
        let path = dir.path().join(Count::FILE);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(":3}", ":4}")).unwrap();
        assert!(Count::load(dir.path()).unwrap_err().to_string().ends_with("run `suitescope count` again"));
    }
}
