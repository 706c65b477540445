//! The calls on files that differ between platforms.

use std::fs::File;
use std::io::{self, Read};
use std::os::windows::fs::{FileExt, symlink_dir, symlink_file};
use std::path::Path;

use memmap2::{Mmap, MmapMut};
use windows_sys::Win32::Foundation::ERROR_PRIVILEGE_NOT_HELD;

/// Fills `bytes` from this offset, whatever the file's position is, so that threads can share the file.
pub fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    let is_whole = file.seek_read(bytes, offset)? == bytes.len();
    if is_whole { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

/// Outside Developer Mode, only an administrator has the permission.
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    let made = if target.is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) };
    made.map_err(|error| match error.raw_os_error() {
        Some(code) if code == ERROR_PRIVILEGE_NOT_HELD as i32 => io::Error::new(io::ErrorKind::PermissionDenied, error),
        _ => error,
    })
}

/// The bytes of a file that a new one may be renamed over. That fails for a mapped file, so they are copied.
pub fn map_replaceable(path: &Path) -> io::Result<Mmap> {
    let mut file = File::open(path)?;
    let mut bytes = MmapMut::map_anon(file.metadata()?.len() as usize)?;
    file.read_exact(&mut bytes)?;
    bytes.make_read_only()
}
