//! Unpacks the agent's library, so that a JVM can load it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use suitescope_os::{folders, java};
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
    let name = java::library_file(&format!("suitescope_agent-{hash}"));
    let into = |folder: PathBuf| unpack_into(&folder, &name, library).map_err(|source| UnpackError { folder, source });
    // Containers often run as a user with no home.
    into(folders::cache().join("agent"))
        .or_else(|first| into(folders::temporary("suitescope-agent")).map_err(|_| first))
}

fn unpack_into(folder: &Path, name: &str, library: &[u8]) -> io::Result<PathBuf> {
    if !folder.is_absolute() || folder.to_str().is_none_or(|path| path.contains('=')) {
        return Err(io::Error::other("-agentpath: needs an absolute path without `=`"));
    }
    folders::create_for_libraries(folder)?;
    let path = folder.join(name);
    if fs::read(&path).ok().as_deref() != Some(library) {
        write_whole(&path, |out| out.write_all(library))?;
    }
    Ok(path)
}
