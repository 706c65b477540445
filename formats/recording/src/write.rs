//! Appends records to a memory-mapped file, so that they outlive a JVM that is killed.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::atomic::{Ordering, fence};
use std::time::SystemTime;

use memmap2::{MmapMut, MmapOptions};

use crate::{COMMITTED_AT, EXTENSION, FORMAT, FRAME_SIZE, HEADER_SIZE, LOST_AT, MAGIC, MAX_RECORD, Record, config};

/// How much of the file is reserved and mapped at a time. Pages behind the window leave the JVM's resident memory.
const WINDOW: usize = 1 << 20;

/// Holds records in memory until [`Writer::publish`], so that a JVM that runs no test leaves no file.
#[derive(Default)]
pub struct Writer {
    pending: Vec<u8>,
    sink: Option<Sink>,
    closed: bool,
}

/// The file, with its header and the part that is being filled mapped.
struct Sink {
    file: File,
    header: MmapMut,
    window: MmapMut,
    window_start: u64,
    committed: u64,
}

impl Writer {
    /// After an error the recording is marked as incomplete, and later records are dropped.
    pub fn append(&mut self, record: &Record) -> io::Result<()> {
        if self.closed {
            return Ok(());
        }
        let start = self.pending.len();
        self.pending.extend([0; FRAME_SIZE]);
        let encoded = bincode::serde::encode_into_std_write(record, &mut self.pending, config());
        let (frame, payload) = self.pending[start..].split_at_mut(FRAME_SIZE);
        frame[..4].copy_from_slice(&(payload.len() as u32).to_le_bytes());
        frame[4..].copy_from_slice(&crc32fast::hash(payload).to_le_bytes());
        let result = match encoded {
            Ok(length) if length <= MAX_RECORD => self.flush(),
            _ => Err(io::Error::other("a record is too large")),
        };
        result.inspect_err(|_| self.abandon())
    }

    /// Creates a file of its own in `folder`, and writes all records there from now on.
    pub fn publish(&mut self, folder: &Path) -> io::Result<()> {
        if self.sink.is_some() || self.closed {
            return Ok(());
        }
        let result = Sink::create(folder).and_then(|sink| {
            self.sink = Some(sink);
            self.flush()
        });
        self.pending = Vec::new();
        result.inspect_err(|_| self.abandon())
    }

    /// Gives back the space that was reserved and not used.
    pub fn close(&mut self) -> io::Result<()> {
        self.closed = true;
        let Some(Sink { file, committed, header, window, .. }) = self.sink.take() else { return Ok(()) };
        drop((header, window));
        file.set_len(committed)
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(sink) = &mut self.sink {
            sink.write(&self.pending)?;
            self.pending.clear();
        }
        Ok(())
    }

    fn abandon(&mut self) {
        self.closed = true;
        self.pending = Vec::new();
        if let Some(sink) = &mut self.sink {
            sink.header[LOST_AT] = 1;
        }
    }
}

impl Sink {
    fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        // A process id alone is not unique across containers that share the folder.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let path = folder.join(format!("{now}-{}.{EXTENSION}", std::process::id()));
        let file = File::options().read(true).write(true).create_new(true).open(path)?;
        let mut header = reserve_and_map(&file, 0, HEADER_SIZE)?;
        header[COMMITTED_AT..].copy_from_slice(&(HEADER_SIZE as u64).to_le_bytes());
        header[MAGIC.len()..LOST_AT].copy_from_slice(&FORMAT.to_le_bytes());
        fence(Ordering::Release);
        header[..MAGIC.len()].copy_from_slice(MAGIC);
        let window = reserve_and_map(&file, 0, HEADER_SIZE)?;
        Ok(Self { file, header, window, window_start: 0, committed: HEADER_SIZE as u64 })
    }

    fn write(&mut self, records: &[u8]) -> io::Result<()> {
        if (self.committed - self.window_start) as usize + records.len() > self.window.len() {
            self.window = reserve_and_map(&self.file, self.committed, records.len().max(WINDOW))?;
            self.window_start = self.committed;
        }
        self.window[(self.committed - self.window_start) as usize..][..records.len()].copy_from_slice(records);
        self.committed += records.len() as u64;
        // A reader must never find a length that vouches for bytes which are not there yet.
        fence(Ordering::Release);
        self.header[COMMITTED_AT..].copy_from_slice(&self.committed.to_le_bytes());
        Ok(())
    }
}

/// Writing to a mapped page that has no disk block raises SIGBUS on a full disk. Writing zeros first fails politely.
#[allow(unsafe_code)]
fn reserve_and_map(mut file: &File, start: u64, length: usize) -> io::Result<MmapMut> {
    use io::{Seek, Write};
    static ZEROS: [u8; 1 << 16] = [0; 1 << 16];
    let mut missing = (start + length as u64).saturating_sub(file.seek(io::SeekFrom::End(0))?) as usize;
    while missing > 0 {
        let step = missing.min(ZEROS.len());
        file.write_all(&ZEROS[..step])?;
        missing -= step;
    }
    // SAFETY: this process created the file and is its only writer, and it is never cut while mapped.
    unsafe { MmapOptions::new().offset(start).len(length).map_mut(file) }
}
