//! Finds programs, and gives them their arguments.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr;

use windows_sys::Win32::Globalization::{CP_ACP, WideCharToMultiByte};

/// A whole command line may have 32,767 characters, and the JVM's options need some.
pub const LONGEST_ARGUMENT: usize = 16_000;

/// Starts what a shell would under this name. `Command` by itself would not find `mvn.cmd` or `gradlew.bat`.
pub fn command_for(program: &Path) -> Command {
    Command::new(which::which(program).unwrap_or_else(|_| program.into()))
}

/// The script of this name in the folder, if there is one.
pub fn script_in(folder: &Path, name: &str) -> Option<PathBuf> {
    ["cmd", "bat"].map(|ending| folder.join(name).with_extension(ending)).into_iter().find(|file| file.is_file())
}

/// A script needs no permission to run here.
pub fn script_command(program: &Path) -> Command {
    command_for(program)
}

/// The bytes from which `java @FILE` reads this text: those of the system's code page.
#[allow(unsafe_code)]
pub fn argument_file(text: &str) -> Vec<u8> {
    let wide: Vec<u16> = text.encode_utf16().collect();
    let mut bytes = vec![0; wide.len() * 4];
    let (length, room) = (wide.len() as i32, bytes.len() as i32);
    // SAFETY: both buffers are as long as is said, and the last two arguments are optional.
    let written = unsafe {
        WideCharToMultiByte(CP_ACP, 0, wide.as_ptr(), length, bytes.as_mut_ptr(), room, ptr::null(), ptr::null_mut())
    };
    bytes.truncate(written as usize);
    bytes
}
