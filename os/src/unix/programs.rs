//! Finds programs, and gives them their arguments.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Linux refuses a single argument of more than 128 KiB.
pub const LONGEST_ARGUMENT: usize = 120_000;

/// Starts what a shell would under this name.
pub fn command_for(program: &Path) -> Command {
    Command::new(program)
}

/// The script of this name in the folder, if there is one.
pub fn script_in(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(name)).filter(|file| file.is_file())
}

/// Starts a program, or a shell script that has lost its permission to run, as one committed from Windows has.
pub fn script_command(program: &Path) -> Command {
    let lacks_permission =
        program.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 == 0);
    if program.is_absolute() && lacks_permission {
        let mut shell = Command::new("sh");
        shell.arg(program);
        return shell;
    }
    Command::new(program)
}

/// The bytes from which `java @FILE` reads this text.
pub fn argument_file(text: &str) -> Vec<u8> {
    text.into()
}
