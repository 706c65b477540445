//! The calls on files that differ between platforms.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use memmap2::Mmap;

/// Fills `bytes` from this offset, without moving the file's position, so that threads can share the file.
pub fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// The bytes of a file that is never changed in place, though a new one may be renamed over it.
#[allow(unsafe_code)]
pub fn map_replaceable(path: &Path) -> io::Result<Mmap> {
    // SAFETY: a file that has lost its name keeps its bytes for as long as it is mapped.
    unsafe { Mmap::map(&File::open(path)?) }
}
