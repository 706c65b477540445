//! Folders that no other user can write. Those for the cache and for temporary files lie in the user's profile.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// A path among the temporary files, which no other user's suitescope would choose.
pub fn temporary(name: &str) -> PathBuf {
    env::temp_dir().join(name)
}

/// Creates a folder that a library can be loaded from. It inherits who may write there.
pub fn create_for_libraries(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}
