//! Finds a source file in folders or jars, and decodes it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use suitescope_classfile::Root;
use suitescope_profile::{Build, SourceFile, content_hash};

use crate::encoding::{decode, parse};
use crate::{Document, Error, JavaFile};

/// The source roots of one module.
pub struct Sources {
    roots: Vec<Root>,
    encoding: Option<String>,
}

impl Sources {
    /// `encoding` is the declared one; UTF-8 when there is none.
    pub fn open(roots: &[PathBuf], encoding: Option<&str>) -> Result<Self, Error> {
        let roots = roots.iter().map(|path| Root::open(path)).collect::<Result<_, _>>()?;
        Ok(Self { roots, encoding: encoding.map(String::from) })
    }

    /// The text of a file such as `com/acme/Cart.java`, from the first root that has it. Lines end in `\n`.
    pub fn text(&self, path: &str) -> Result<String, Error> {
        for root in &self.roots {
            if let Some(bytes) = root.read(path)? {
                return decode(&bytes, self.encoding.as_deref());
            }
        }
        Err(Error::Missing(path.into()))
    }

    /// As [`Self::text`], parsed.
    pub fn java(&self, path: &str) -> Result<JavaFile, Error> {
        parse(path, self.text(path)?, self.encoding.as_deref())
    }
}

/// The sources of a profile. It gives a file only while that is as it was in the run, since lines are matched by number.
pub struct RecordedSources<'a> {
    build: &'a Build,
    /// A root that can no longer be opened holds no files.
    roots: HashMap<&'a Path, Option<Root>>,
}

impl<'a> RecordedSources<'a> {
    /// Opens the roots of these files, each once.
    pub fn new(build: &'a Build, files: impl IntoIterator<Item = &'a SourceFile>) -> Self {
        let mut roots = HashMap::new();
        for place in files.into_iter().filter_map(SourceFile::place) {
            roots.entry(place.root).or_insert_with(|| Root::open(place.root).ok());
        }
        Self { build, roots }
    }

    /// Lines end in `\n`.
    pub fn text(&self, file: &SourceFile) -> Result<String, Error> {
        decode(&self.bytes(file)?, self.encoding_of(file))
    }

    fn bytes(&self, file: &SourceFile) -> Result<Vec<u8>, Error> {
        let missing = || Error::Missing(file.path.clone());
        let (place, (_, hash)) = file.place().zip(file.found.as_ref()).ok_or_else(missing)?;
        let root = self.roots.get(place.root).and_then(Option::as_ref).ok_or_else(missing)?;
        let bytes = root.read(place.name)?.ok_or_else(missing)?;
        if content_hash(&bytes) != *hash {
            return Err(Error::Edited(file.path.clone()));
        }
        Ok(bytes)
    }

    fn encoding_of(&self, file: &SourceFile) -> Option<&str> {
        self.build.modules.get(file.module as usize)?.encoding.as_deref()
    }

    /// As [`Self::text`], parsed.
    pub fn java(&self, file: &SourceFile) -> Result<JavaFile, Error> {
        self.document(file).map(Document::into_java)
    }

    /// As [`Self::java`], with its bytes.
    pub fn document(&self, file: &SourceFile) -> Result<Document, Error> {
        if !file.path.ends_with(".java") {
            return Err(Error::OtherLanguage(file.path.clone()));
        }
        Document::new(&file.path, self.bytes(file)?, self.encoding_of(file))
    }
}
