//! Where a profile came from, for the commands that build and run its project again.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What it takes to run a project's tests again as they were run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The project's folder, or its `.toml` file; absolute.
    pub path: PathBuf,
    pub build_args: Vec<String>,
    pub jvm_args: Vec<String>,
    pub test_include: Vec<String>,
    pub test_exclude: Vec<String>,
    pub build_tool: Option<PathBuf>,
    pub java_home: Option<PathBuf>,
    /// Globs on the program's classes, which say what is measured.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}
