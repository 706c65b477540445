//! The user's own folders, outside any project.

use std::env;
use std::path::PathBuf;

pub use crate::platform::folders::{create_for_libraries, temporary};

/// Where we keep what can be made again. One setting moves it on every platform.
pub fn cache() -> PathBuf {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    chosen.or_else(dirs::cache_dir).unwrap_or_else(env::temp_dir).join("suitescope")
}
