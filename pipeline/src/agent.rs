//! Unpacks the agent's library, so that a JVM can load it.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, env::consts};

use suitescope_profile::{content_hash, write_whole};

#[derive(Debug, thiserror::Error)]
#[error("cannot unpack the agent into {}: {source}; set XDG_CACHE_HOME to a folder of your own that programs can run from", folder.display())]
pub struct UnpackError {
    folder: PathBuf,
    source: io::Error,
}

/// Returns the library's path. It is named by its content, in a folder that only this user can write.
pub fn unpack(library: &[u8]) -> Result<PathBuf, UnpackError> {
    let hash: String = content_hash(library)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let name = format!("{}suitescope_agent-{hash}{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let into = |folder: PathBuf| unpack_into(&folder, &name, library).map_err(|source| UnpackError { folder, source });
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache"))).unwrap_or_default();
    // Containers often run as a user with no home.
    into(cache.join("suitescope/agent"))
        .or_else(|first| into(env::temp_dir().join(format!("suitescope-agent-{}", user_id()))).map_err(|_| first))
}

fn unpack_into(folder: &Path, name: &str, library: &[u8]) -> io::Result<PathBuf> {
    if !folder.is_absolute() || folder.to_str().is_none_or(|path| path.contains('=')) {
        return Err(io::Error::other("-agentpath: needs an absolute path without `=`"));
    }
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    if !found.is_dir() || found.uid() != user_id() || found.mode() & 0o022 != 0 {
        return Err(io::Error::other("other users can write there"));
    }
    if is_mounted_noexec(folder)? {
        return Err(io::Error::other("it is mounted noexec, so a JVM cannot load a library from it"));
    }
    let path = folder.join(name);
    if fs::read(&path).ok().as_deref() != Some(library) {
        write_whole(&path, |out| out.write_all(library))?;
    }
    Ok(path)
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn is_mounted_noexec(folder: &Path) -> io::Result<bool> {
    use std::os::fd::AsRawFd;
    let folder = fs::File::open(folder)?;
    let mut mount = std::mem::MaybeUninit::<libc::statvfs>::uninit();
    // SAFETY: the descriptor is open, and `mount` is read only after the call has filled it.
    unsafe {
        match libc::fstatvfs(folder.as_raw_fd(), mount.as_mut_ptr()) {
            0 => Ok(mount.assume_init().f_flag & libc::ST_NOEXEC != 0),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn is_mounted_noexec(_folder: &Path) -> io::Result<bool> {
    Ok(false)
}

#[allow(unsafe_code)]
fn user_id() -> u32 {
    // SAFETY: `geteuid` has no preconditions and cannot fail.
    unsafe { libc::geteuid() }
}
