//! Makes edits one after another, and keeps the files that they leave.

use std::path::PathBuf;

use suitescope_source::{Document, Node};

use crate::diff::FileChange;
use crate::edit::{Edit, Fate};
use crate::edits::{self, Files};
use crate::obstacle::Obstacle;

#[derive(Default)]
pub struct Draft {
    files: Files,
}

/// What one edit did.
#[derive(Clone)]
pub struct Made {
    /// From just before this edit to just after it; by path.
    pub changes: Vec<FileChange>,
    pub fates: Vec<Fate>,
    /// What a reader now has to follow: the parameters of a merge, or the fields that a helper fills for a few tests.
    pub indirections: usize,
}

impl Draft {
    /// An edit that meets an obstacle changes nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<Made, Obstacle> {
        let mut files = self.files.clone();
        let outcome = edits::make(edit, &mut files)?;
        let changes = files.changes_since(&self.files);
        self.files = files;
        Ok(Made { changes, fates: outcome.fates, indirections: outcome.indirections })
    }

    /// From the files as they were to what all edits made of them; by path.
    pub fn changes(&self) -> Vec<FileChange> {
        self.files.changes_since(&Files::default())
    }
}

impl Made {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.changes.iter().map(|change| &change.file)
    }

    /// Negative where the files grow. Imports do not count, as nobody reads them.
    pub fn lines_saved(&self) -> i64 {
        self.saved(|class| class.lines().count())
    }

    /// As [`Self::lines_saved`], but whatever the layout.
    pub fn tokens_saved(&self) -> i64 {
        self.saved(|class| class.tokens().len())
    }

    fn saved(&self, size_of: fn(Node) -> usize) -> i64 {
        let size = |document: &Document| {
            let classes = document.java().root().children().filter(|node| node.kind() != "import_declaration");
            classes.map(size_of).sum::<usize>() as i64
        };
        self.changes.iter().map(|change| size(&change.before) - size(&change.after)).sum()
    }
}
