//! What a JDK is like on this platform.

use std::env::consts;
use std::path::{Path, PathBuf};

/// Between the entries of a class path.
pub const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };
/// The option for twice the stack that a thread gets by default.
pub const DOUBLE_STACK: &str = if cfg!(target_arch = "aarch64") { "-Xss4m" } else { "-Xss2m" };

/// The `java` program of the JDK at `home`.
pub fn program_in(home: &Path) -> PathBuf {
    home.join("bin").join(format!("java{}", consts::EXE_SUFFIX))
}

/// The file name of a native library: `libNAME.so` on Linux.
pub fn library_file(name: &str) -> String {
    format!("{}{name}{}", consts::DLL_PREFIX, consts::DLL_SUFFIX)
}
