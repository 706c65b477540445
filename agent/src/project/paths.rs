//! Paths, and names with `/` between their parts.

use std::path::{Path, PathBuf};

/// With links resolved as far as it exists: a folder or jar may be named before the build has made it.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    dunce::canonicalize(&path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolved(parent).join(name),
        _ => path.clone(),
    })
}

/// A path as its folder and its name, or a class's name as its package and its simple name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
