//! Reads a recording, which may be cut off or still growing.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{COMMITTED_AT, EXTENSION, FORMAT, HEADER_SIZE, LOST_AT, MAGIC, Record, config};

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} has format {found}, and this suitescope knows formats up to {FORMAT}; upgrade suitescope", path.display())]
    Newer { path: PathBuf, found: u32 },
}

/// The recordings in a folder, oldest first; none if there is no such folder.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = match listed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other.map_err(|source| ReadError::Io { path: folder.into(), source })?,
    };
    files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
    files.sort();
    Ok(files)
}

/// How much a recording holds so far, from its header alone.
pub fn committed_length(path: &Path) -> Result<u64, ReadError> {
    let mut header = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEADER_SIZE as u64).read_to_end(&mut header));
    read.map_err(|source| ReadError::Io { path: path.into(), source })?;
    Ok(Recording { bytes: header }.committed())
}

/// Which records to read. The others are checked, but not decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    All,
    WithoutClasses,
    WithoutWork,
}

impl Selection {
    /// A record's first byte is the position of its variant in [`Record`].
    fn admits(self, payload: &[u8]) -> bool {
        const CLASS: u8 = 2;
        const WORK: u8 = 4;
        !matches!((self, payload), (Self::WithoutClasses, [CLASS, ..]) | (Self::WithoutWork, [WORK, ..]))
    }
}

/// A recording's bytes, in memory.
pub struct Recording {
    bytes: Vec<u8>,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let bytes = fs::read(path).map_err(|source| ReadError::Io { path: path.into(), source })?;
        Self::from_bytes(bytes).map_err(|found| ReadError::Newer { path: path.into(), found })
    }

    /// Fails with the number of a format that is newer than this reader.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, u32> {
        match bytes.strip_prefix(MAGIC).and_then(<[u8]>::first_chunk).map(|format| u32::from_le_bytes(*format)) {
            Some(found) if found > FORMAT => Err(found),
            _ => Ok(Self { bytes }),
        }
    }

    /// The length that the header vouches for; 0 without a header.
    pub fn committed(&self) -> u64 {
        if !self.bytes.starts_with(MAGIC) {
            return 0;
        }
        self.bytes.get(COMMITTED_AT..).and_then(<[u8]>::first_chunk).map_or(0, |length| u64::from_le_bytes(*length))
    }

    /// Whether the agent failed to write a record, as on a full disk.
    pub fn lost_records(&self) -> bool {
        self.bytes.get(LOST_AT).is_some_and(|&flag| flag != 0)
    }

    /// Forgets what was written after it had this length.
    pub fn rewind_to(&mut self, committed: u64) {
        self.bytes.truncate(usize::try_from(committed).unwrap_or(usize::MAX));
    }

    /// Every whole record, up to the end or the first damaged one.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.select(Selection::All)
    }

    /// As [`Self::records`], for a part of them.
    pub fn select(&self, selection: Selection) -> impl Iterator<Item = Record<'_>> {
        self.payloads().filter(move |payload| selection.admits(payload)).map_while(decode).fuse()
    }

    fn payloads(&self) -> impl Iterator<Item = &[u8]> {
        let end = self.committed().min(self.bytes.len() as u64) as usize;
        let mut rest = self.bytes.get(HEADER_SIZE..end).unwrap_or_default();
        std::iter::from_fn(move || {
            let (length, after) = rest.split_first_chunk()?;
            let (checksum, after) = after.split_first_chunk()?;
            let (payload, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            // A fuzzer would never get past a checksum.
            if !cfg!(fuzzing) && crc32fast::hash(payload) != u32::from_le_bytes(*checksum) {
                return None;
            }
            rest = after;
            Some(payload)
        })
    }
}

fn decode(payload: &[u8]) -> Option<Record<'_>> {
    bincode::serde::borrow_decode_from_slice(payload, config()).ok().map(|(record, _length)| record)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LoadedClass;

    #[test]
    fn a_selection_leaves_out_one_kind_of_record() {
        let class =
            LoadedClass { root: 0, entry: "A.class".into(), bytes: vec![].into(), first_method: 0, methods: vec![] };
        let records = [Record::Class(class), Record::Work { scope: 0, words: vec![].into() }, Record::End];
        let payloads = records.map(|record| bincode::serde::encode_to_vec(record, config()).unwrap());
        let admitted = |selection: Selection| payloads.each_ref().map(|payload| selection.admits(payload));
        assert_eq!(admitted(Selection::All), [true, true, true]);
        assert_eq!(admitted(Selection::WithoutClasses), [false, true, true]);
        assert_eq!(admitted(Selection::WithoutWork), [true, false, true]);
    }
}
