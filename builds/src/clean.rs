//! Removes what a store holds, and leaves whatever a user has put beside it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::kept;
use crate::log::Log;
use crate::store::{LOCK, LOGS, TOOLS, VERSIONS, outside, remove, tool_hash};

type FileCheck<'a> = &'a dyn Fn(&Path) -> bool;

/// Removes what a builder with this folder keeps, there and in the user's cache. `is_draft` knows a half-written file.
pub fn remove_kept(folder: &Path, is_draft: FileCheck) -> io::Result<()> {
    remove(&outside(&std::path::absolute(folder)?))?;
    remove_files(&folder.join(LOGS), &|file| Log::is_at(file) || is_draft(file))?;
    remove_files(&folder.join(TOOLS), &|file| is_tool(file) || is_draft(file))?;
    for entry in children(&folder.join(VERSIONS))?.iter().filter(|entry| is_entry(entry)) {
        // A checkout is ours as a whole: a user's file in it cannot be told from one that its build made.
        for child in children(entry)? {
            if is_real_folder(&child) {
                fs::remove_dir_all(child)?;
            }
        }
        remove_files(entry, &|file| file.ends_with(LOCK) || file.ends_with(kept::FILE) || is_draft(file))?;
    }
    remove_if_empty(&folder.join(VERSIONS));
    remove_if_empty(folder);
    Ok(())
}

/// Named by its content, unless that has been damaged since.
fn is_tool(file: &Path) -> bool {
    let Some((hash, name)) = file.file_name().and_then(|name| name.to_str()?.split_once('-')) else { return false };
    let is_whole_or_emptied = |bytes: Vec<u8>| bytes.is_empty() || tool_hash(&bytes) == hash;
    is_hash(hash, 8) && (name == "runner.jar" || fs::read(file).is_ok_and(is_whole_or_emptied))
}

fn is_entry(folder: &Path) -> bool {
    let is_key = folder.file_name().and_then(|name| name.to_str()).is_some_and(|name| is_hash(name, 16));
    is_key && is_real_folder(folder) && folder.join(LOCK).is_file()
}

fn is_hash(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_real_folder(path: &Path) -> bool {
    path.is_dir() && !path.is_symlink()
}

/// Removes the folder too, if those were all.
fn remove_files(folder: &Path, is_ours: FileCheck) -> io::Result<()> {
    for file in children(folder)? {
        if file.is_file() && !file.is_symlink() && is_ours(&file) {
            fs::remove_file(file)?;
        }
    }
    remove_if_empty(folder);
    Ok(())
}

fn remove_if_empty(folder: &Path) {
    // It fails where a user's file is left, as it should.
    let _ = fs::remove_dir(folder);
}

fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}
