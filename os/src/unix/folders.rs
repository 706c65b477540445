//! Folders that no other user can write.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, io};

use rustix::process::geteuid;

/// A path among the temporary files, which no other user's suitescope would choose.
pub fn temporary(name: &str) -> PathBuf {
    env::temp_dir().join(format!("{name}-{}", geteuid().as_raw()))
}

/// Creates a folder that only this user can write and that a library can be loaded from, or says why it is none.
pub fn create_for_libraries(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    if !found.is_dir() || found.uid() != geteuid().as_raw() || found.mode() & 0o022 != 0 {
        return Err(io::Error::other("other users can write there"));
    }
    if is_mounted_noexec(folder)? {
        return Err(io::Error::other("it is mounted noexec, so a JVM cannot load a library from it"));
    }
    Ok(())
}

#[cfg(target_os = "linux")]
fn is_mounted_noexec(folder: &Path) -> io::Result<bool> {
    Ok(rustix::fs::statvfs(folder)?.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC))
}

#[cfg(not(target_os = "linux"))]
fn is_mounted_noexec(_folder: &Path) -> io::Result<bool> {
    Ok(false)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_folder_that_others_can_write_holds_no_library() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("agent");
        create_for_libraries(&folder).unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
        assert_eq!(create_for_libraries(&folder).unwrap_err().to_string(), "other users can write there");
    }
}
