//! What the agent must know of the platform.

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix;
#[cfg(windows)]
#[allow(unsafe_code)]
mod windows;

use std::path::Path;

#[cfg(unix)]
pub use unix::Export;
#[cfg(windows)]
pub use windows::Export;

/// The file that the decoded path of a `file:` URL stands for.
pub fn file_of_url(path: &str) -> &Path {
    // Java writes `C:\a` as `/C:/a`.
    let has_drive = cfg!(windows) && matches!(path.as_bytes(), [b'/', _, b':', ..]);
    Path::new(if has_drive { &path[1..] } else { path })
}

/// Without the `\\?\` by which Java lifts Windows's limit on its length.
pub fn plain_path(path: String) -> String {
    match path.strip_prefix(r"\\?\").filter(|_| cfg!(windows)) {
        Some(rest) => rest.strip_prefix("UNC").map_or(rest.into(), |share| format!(r"\{share}")),
        None => path,
    }
}
