//! What the agent is told, and what it writes: its options, and one append-only recording per JVM.
//!
//! A recording holds raw facts. The collector gives them meaning. `docs/formats.md` gives the bytes.

mod options;
mod read;
mod record;
#[cfg(test)]
mod tests;
mod write;

pub use options::{DEFAULT_RECEIVERS, Options, OptionsError};
pub use read::{ReadError, Recording, Selection, committed_length, files_in};
pub use record::*;
pub use write::Writer;

/// The folder, inside the results folder, that holds recordings.
pub const FOLDER: &str = "recordings";
/// The folder, inside the results folder, of a running command's own files. The agent's `dir` may lie in it.
pub const SCRATCH_FOLDER: &str = ".scratch";
const EXTENSION: &str = "rec";

const MAGIC: &[u8; 8] = b"SSCOPERC";
/// The format's version, which follows the magic.
const FORMAT: u32 = 2;
/// Nonzero once a record could not be written.
const LOST_AT: usize = 12;
/// How many bytes of the file, from its start, are whole records.
const COMMITTED_AT: usize = 16;
const HEADER_SIZE: usize = 24;
/// A record's length and checksum.
const FRAME_SIZE: usize = 8;
/// Also bounds what a damaged length can make a reader allocate.
const MAX_RECORD: usize = 1 << 26;

fn config() -> impl bincode::config::Config {
    bincode::config::standard().with_little_endian().with_variable_int_encoding().with_limit::<MAX_RECORD>()
}
