//! The variants of classes that a multi-release jar holds for newer releases of Java.

/// Holds a folder for each release.
pub const FOLDER: &str = "META-INF/versions";

/// The name that a file has in its variant for this release.
pub fn path(release: u32, file: &str) -> String {
    format!("{FOLDER}/{release}/{file}")
}

/// The release that a file is a variant for, if it is one.
pub fn release_of(file: &str) -> Option<u32> {
    file.strip_prefix(FOLDER)?.strip_prefix('/')?.split_once('/')?.0.parse().ok()
}

/// The file that this one takes the place of, if it is a variant.
pub fn base_of(file: &str) -> Option<&str> {
    release_of(file)?;
    file.splitn(4, '/').nth(3)
}
