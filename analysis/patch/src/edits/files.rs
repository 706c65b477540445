//! The files that edits work on, and what an edit tells of its work.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use suitescope_source::{Document, Splice};

use crate::diff::FileChange;
use crate::edit::{Fate, TestClass};
use crate::imports::{self, Import};
use crate::obstacle::Obstacle;

/// Those that have been edited.
#[derive(Clone, Default)]
pub(crate) struct Files(BTreeMap<PathBuf, FileChange>);

#[derive(Default)]
pub(crate) struct Outcome {
    pub fates: Vec<Fate>,
    /// As in [`crate::Made`].
    pub indirections: usize,
}

impl Files {
    /// The class's file as it is by now.
    pub fn of(&self, class: &TestClass) -> Arc<Document> {
        Arc::clone(self.0.get(&class.file).map_or(&class.document, |change| &change.after))
    }

    /// Also adds these imports, and drops those that the splices leave unused.
    pub fn edit(&mut self, class: &TestClass, splices: Vec<Splice>, needed: &[Import]) -> Result<(), Obstacle> {
        let current = self.of(class);
        let mut edited = current.spliced(splices)?;
        let import_splices =
            imports::mend(current.java(), edited.java(), needed, class.import_habits, &class.references);
        if !import_splices.is_empty() {
            edited = edited.spliced(import_splices)?;
        }
        let change = FileChange { file: class.file.clone(), before: class.document.clone(), after: edited.into() };
        self.0.insert(class.file.clone(), change);
        Ok(())
    }

    pub fn changes_since(&self, earlier: &Self) -> Vec<FileChange> {
        let changes = self.0.values().map(|change| match earlier.0.get(&change.file) {
            Some(so_far) => FileChange { before: so_far.after.clone(), ..change.clone() },
            None => change.clone(),
        });
        changes.filter(|change| change.before.bytes() != change.after.bytes()).collect()
    }
}
