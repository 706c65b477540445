//! A list stored as checksummed blocks, so that reading one row decodes only its neighbours.

use std::sync::{Arc, OnceLock};

use memmap2::Mmap;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::StoreError;

/// No honest block decodes to more; a damaged length must not allocate without bound.
const BLOCK_LIMIT: usize = 1 << 28;

/// Where a table is. At `offsets`, one little-endian `u64` per block gives its start, and one more gives the end.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Extent {
    rows: u32,
    rows_per_block: u32,
    offsets: u64,
}

/// Encodes a value, followed by its CRC-32.
pub(super) fn seal<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = bincode::serde::encode_to_vec(value, bincode::config::standard())
        .expect("profile rows are plain data, and paths are UTF-8");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(super) fn unseal<T: DeserializeOwned>(sealed: &[u8]) -> Option<T> {
    let (bytes, checksum) = sealed.split_last_chunk()?;
    // A fuzzer would never get past a checksum.
    (cfg!(fuzzing) || crc32fast::hash(bytes) == u32::from_le_bytes(*checksum)).then_some(())?;
    let config = bincode::config::standard().with_limit::<BLOCK_LIMIT>();
    bincode::serde::decode_from_slice(bytes, config).ok().map(|(value, _)| value)
}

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
    decoded: OnceLock<Vec<OnceLock<Option<Vec<T>>>>>,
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

    pub fn get(&self, row: u32) -> Result<&T, StoreError> {
        let (block, within) = (row / self.extent.rows_per_block, row % self.extent.rows_per_block);
        let cells = self.decoded.get_or_init(|| (0..self.blocks()).map(|_| OnceLock::new()).collect());
        cells
            .get(block as usize)
            .and_then(|cell| cell.get_or_init(|| self.decode(block)).as_ref()?.get(within as usize))
            .ok_or_else(|| self.file.damaged())
    }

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

    fn decode(&self, block: u32) -> Option<Vec<T>> {
        let offset = |block: u32| {
            let at = usize::try_from(self.extent.offsets.checked_add(u64::from(block) * 8)?).ok()?;
            usize::try_from(u64::from_le_bytes(*self.file.bytes.get(at..)?.first_chunk()?)).ok()
        };
        unseal(self.file.bytes.get(offset(block)?..offset(block + 1)?)?)
    }
}
