//! Reads a TOML file of the user's, and names the line of each fault in it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::de::DeTable;

use crate::error::{At, Error, Result};

pub(crate) struct TomlFile {
    pub path: PathBuf,
    text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).at(path)?;
        let file = Self { path: path.into(), text: String::from_utf8_lossy(&bytes).into_owned() };
        match str::from_utf8(&bytes) {
            Ok(_) => Ok(file),
            Err(error) => {
                Err(file.fault(error.valid_up_to(), "this is not UTF-8\nhint: save the file as UTF-8".into()))
            }
        }
    }

    pub fn has_key(&self, key: &str) -> Result<bool> {
        Ok(self.table()?.contains_key(key))
    }

    /// `known` lists the keys of `T`. They are checked here, since serde would not say which one was meant.
    pub fn parse<T: DeserializeOwned>(&self, known: &[&str]) -> Result<T> {
        let table = self.table()?;
        let unknown = table.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        if let Some(key) = unknown.min_by_key(|key| key.span().start) {
            let (typed, meant) = (key.get_ref(), nearest(key.get_ref(), known));
            let message = format!("unknown field `{typed}`\nhint: the nearest known key is `{meant}`");
            return Err(self.fault(key.span().start, message));
        }
        toml::from_str(&self.text).map_err(|error| self.refusal(&error))
    }

    /// An error on the line that holds the byte at `offset`.
    pub fn fault(&self, offset: usize, message: String) -> Error {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::Toml { file: self.path.clone(), line, message }
    }

    fn table(&self) -> Result<DeTable<'_>> {
        Ok(DeTable::parse(&self.text).map_err(|error| self.refusal(&error))?.into_inner())
    }

    fn refusal(&self, error: &toml::de::Error) -> Error {
        // Serde's words for what TOML's users know as a list and a number.
        let message = error.message().replace("a sequence", "a list in brackets").replace("u32", "a number, 0 or more");
        self.fault(error.span().unwrap_or_default().start, message)
    }
}

fn nearest<'a>(typed: &str, known: &[&'a str]) -> &'a str {
    let typed = typed.to_lowercase();
    known.iter().copied().min_by_key(|key| strsim::damerau_levenshtein(&typed, key)).unwrap_or_default()
}
