//! What came of some rows, once their edits were tried.

use crate::diff::FileChange;
use crate::draft::Made;

pub struct Patch {
    /// For each row that was asked for, in that order: its edit, or why it was left.
    pub rows: Vec<Result<Made, String>>,
    /// Of all applied rows together; by path.
    pub changes: Vec<FileChange>,
    /// `None` if no row was applied.
    pub proof: Option<Proof>,
    /// What the user should know.
    pub notices: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    pub before: Sizes,
    pub after: Sizes,
    /// If not, the kills are those of the tests that the edits touched.
    pub counts_all_kills: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// Cases count singly.
    pub tests: usize,
    /// Covered, in every run.
    pub lines: usize,
    pub branches: usize,
    pub mutants_killed: usize,
}
