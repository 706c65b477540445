//! What the notes and the names of folders both answer with.

use std::path::PathBuf;

/// A folder or jar that holds classes of the project.
#[derive(Clone)]
pub struct Output {
    pub path: PathBuf,
    pub is_tests: bool,
}
