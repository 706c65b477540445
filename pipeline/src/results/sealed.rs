//! Stores a JSON object with a checksum, as `{"format":2,"checksum":"…",` and then the object's own fields.
//!
//! The file stays plain JSON. The checksum covers the bytes of those fields, and all before them must be exactly so.

use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use suitescope_profile::write_whole;

pub(crate) const FORMAT: u32 = 2;

/// `object` must have a field.
pub(crate) fn write(path: &Path, object: &impl Serialize) -> io::Result<()> {
    write_whole(path, |out| out.write_all(&seal(object)?))
}

pub(crate) fn seal(object: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let json = serde_json::to_vec(object)?;
    let fields = &json[1..];
    Ok([opening(fields).as_bytes(), fields].concat())
}

/// `None` unless the bytes are those that were written.
pub(crate) fn open<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (start, fields) = bytes.split_at_checked(opening(&[]).len())?;
    if start == opening(fields.trim_ascii_end()).as_bytes() { serde_json::from_slice(bytes).ok() } else { None }
}

/// The format that the bytes claim to have.
pub(crate) fn format_of(bytes: &[u8]) -> Option<u32> {
    #[derive(Deserialize)]
    struct Claim {
        format: u32,
    }
    serde_json::from_slice::<Claim>(bytes).ok().map(|claim| claim.format)
}

fn opening(fields: &[u8]) -> String {
    format!(r#"{{"format":{FORMAT},"checksum":"{}","#, &blake3::hash(fields).to_hex()[..32])
}
