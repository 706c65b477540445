//! Writes a file so that a reader, or a failure, finds the old one or the whole new one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Fills a draft beside `path`, and renames it into place once it is on disk.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Unlike a temporary file's, the draft's permissions follow the user's umask.
    let draft = tempfile::Builder::new()
        .prefix(".suitescope-draft-")
        .make_in(path.parent().unwrap_or(Path::new(".")), |draft| File::create_new(draft))?;
    let mut out = BufWriter::new(draft.as_file());
    fill(&mut out)?;
    out.into_inner()?.sync_data()?;
    // Unlike `persist`, this also replaces a file that somebody has open on Windows.
    let mut draft = draft.into_temp_path();
    fs::rename(&draft, path)?;
    draft.disable_cleanup(true);
    Ok(())
}
