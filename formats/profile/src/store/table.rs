//! A list stored as checksummed blocks, so that reading one row decodes only its neighbours.

use std::sync::{Arc, OnceLock};

use memmap2::Mmap;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::StoreError;

/// No honest block decodes to more; a damaged length must not allocate without bound.
const BLOCK_LIMIT: usize = 1 << 28;

/// Where a table is. At `offsets`, one little-endian `u64` per block gives its start, and one more gives the end.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Extent {
    rows: u32,
    rows_per_block: u32,
    offsets: u64,
}

impl Extent {
    pub const EMPTY: Self = Self { rows: 0, rows_per_block: 1, offsets: 0 };
}

/// Encodes a value, followed by its CRC-32.
pub(super) fn seal<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = bincode::serde::encode_to_vec(value, bincode::config::standard())
        .expect("profile rows are plain data, and paths are UTF-8");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// `None` if it is damaged.
pub(super) fn unseal<T: DeserializeOwned>(sealed: &[u8]) -> Option<T> {
    take(&mut checked(sealed)?)
}

fn checked(sealed: &[u8]) -> Option<&[u8]> {
    let (bytes, checksum) = sealed.split_last_chunk()?;
    // A fuzzer would never get past a checksum.
    (cfg!(fuzzing) || crc32fast::hash(bytes) == u32::from_le_bytes(*checksum)).then_some(bytes)
}

/// Decodes the value that `bytes` start with, and leaves the rest.
fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    let config = bincode::config::standard().with_limit::<BLOCK_LIMIT>();
    let (value, size) = bincode::serde::decode_from_slice(bytes, config).ok()?;
    *bytes = &bytes[size..];
    Some(value)
}

/// Writes the blocks, and then their offsets.
pub(super) fn append<T: Serialize + Sync>(out: &mut Vec<u8>, rows: &[T], rows_per_block: u32) -> Extent {
    let blocks: Vec<_> = rows.par_chunks(rows_per_block as usize).map(seal).collect();
    let mut offsets = vec![out.len() as u64];
    for block in blocks {
        out.extend(block);
        offsets.push(out.len() as u64);
    }
    let extent = Extent { rows: rows.len() as u32, rows_per_block, offsets: out.len() as u64 };
    out.extend(offsets.iter().flat_map(|offset| offset.to_le_bytes()));
    extent
}

/// A file's bytes, and its name for messages.
pub(super) struct Mapped {
    pub path: std::path::PathBuf,
    pub bytes: Mmap,
}

impl Mapped {
    pub fn damaged(&self) -> StoreError {
        StoreError::Damaged(self.path.clone())
    }
}

/// One list of a stored profile.
pub struct Table<T> {
    file: Arc<Mapped>,
    extent: Extent,
    /// By shelf and then by block, so that the first `get` costs little in a long table too.
    decoded: Lazy<Lazy<OnceLock<Option<Vec<T>>>>>,
}

type Lazy<T> = OnceLock<Vec<T>>;
const BLOCKS_PER_SHELF: u32 = 128;

/// One of `count` slots, which are made at the first use of any.
fn slot<T: Default>(slots: &Lazy<T>, count: u32, index: u32) -> Option<&T> {
    slots.get_or_init(|| (0..count).map(|_| T::default()).collect()).get(index as usize)
}

impl<T: DeserializeOwned + Send + Sync> Table<T> {
    pub(super) fn new(file: &Arc<Mapped>, extent: Extent) -> Result<Self, StoreError> {
        if extent.rows_per_block == 0 || extent.rows as usize > file.bytes.len() {
            return Err(file.damaged());
        }
        Ok(Self { file: Arc::clone(file), extent, decoded: OnceLock::new() })
    }

    pub fn len(&self) -> u32 {
        self.extent.rows
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Decodes the row's block, and keeps it. A row past the end is damage, as rows come from the file's own indexes.
    pub fn get(&self, row: u32) -> Result<&T, StoreError> {
        let (block, within) = self.place(row)?;
        slot(&self.decoded, self.blocks().div_ceil(BLOCKS_PER_SHELF), block / BLOCKS_PER_SHELF)
            .and_then(|shelf| slot(shelf, BLOCKS_PER_SHELF, block % BLOCKS_PER_SHELF))
            .and_then(|cell| cell.get_or_init(|| self.decode(block)).as_ref()?.get(within as usize))
            .ok_or_else(|| self.file.damaged())
    }

    /// Decodes every block anew, and keeps none.
    pub fn all(&self) -> Result<Vec<T>, StoreError> {
        let blocks: Option<Vec<Vec<T>>> = (0..self.blocks()).into_par_iter().map(|block| self.decode(block)).collect();
        Ok(blocks.ok_or_else(|| self.file.damaged())?.into_iter().flatten().collect())
    }

    /// The first row for which `is_before` is false, in a table where all such rows come last.
    pub fn partition_point(&self, is_before: impl Fn(&T) -> bool) -> Result<u32, StoreError> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low + (high - low) / 2;
            if is_before(self.get(middle)?) { low = middle + 1 } else { high = middle }
        }
        Ok(low)
    }

    fn blocks(&self) -> u32 {
        self.extent.rows.div_ceil(self.extent.rows_per_block)
    }

    /// The row's block, and its place in that.
    fn place(&self, row: u32) -> Result<(u32, u32), StoreError> {
        let per_block = self.extent.rows_per_block;
        if row < self.len() { Ok((row / per_block, row % per_block)) } else { Err(self.file.damaged()) }
    }

    fn decode(&self, block: u32) -> Option<Vec<T>> {
        unseal(self.sealed(block)?)
    }

    fn sealed(&self, block: u32) -> Option<&[u8]> {
        let offset = |block: u32| {
            let at = usize::try_from(self.extent.offsets.checked_add(u64::from(block) * 8)?).ok()?;
            usize::try_from(u64::from_le_bytes(*self.file.bytes.get(at..)?.first_chunk()?)).ok()
        };
        self.file.bytes.get(offset(block)?..offset(block + 1)?)
    }
}

impl<T: DeserializeOwned + Send + Sync> Table<Vec<T>> {
    /// A row's length, without decoding that row.
    pub fn length_of(&self, row: u32) -> Result<usize, StoreError> {
        let (block, within) = self.place(row)?;
        let length = || {
            // A list starts with its length, and a block is a list of rows.
            let bytes = &mut checked(self.sealed(block)?)?;
            take::<usize>(bytes)?;
            for _ in 0..within {
                take::<Vec<T>>(bytes)?;
            }
            take(bytes)
        };
        length().ok_or_else(|| self.file.damaged())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_and_lengths_come_back_whatever_the_size_of_a_block() {
        let rows: Vec<Vec<u32>> = (0..700).map(|row| (0..row % 300).collect()).collect();
        for rows_per_block in [1, 16] {
            let mut out = Vec::new();
            let extent = append(&mut out, &rows, rows_per_block);
            let mut bytes = memmap2::MmapMut::map_anon(out.len()).unwrap();
            bytes.copy_from_slice(&out);
            let file = Arc::new(Mapped { path: "p".into(), bytes: bytes.make_read_only().unwrap() });
            let table = Table::<Vec<u32>>::new(&file, extent).unwrap();
            for (index, row) in (0..).zip(&rows) {
                assert_eq!((table.get(index).unwrap(), table.length_of(index).unwrap()), (row, row.len()));
            }
        }
    }
}
