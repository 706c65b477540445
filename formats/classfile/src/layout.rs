//! Finds where packages start in a compiler's output folder.

use std::fs;
use std::path::{Path, PathBuf};

/// The folder itself or, where several Java modules were compiled into it, one folder for each; none if it is missing.
pub fn class_folders(output: &Path) -> Vec<PathBuf> {
    let Ok(children) = fs::read_dir(output) else { return Vec::new() };
    let is_module = |folder: &PathBuf| folder.join("module-info.class").is_file();
    let mut modules: Vec<PathBuf> = children.flatten().map(|child| child.path()).filter(is_module).collect();
    modules.sort();
    if modules.is_empty() || is_module(&output.into()) { vec![output.into()] } else { modules }
}
