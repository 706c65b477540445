//! What every command needs: the results folder, the agent, and a way to answer.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use serde::Serialize;

pub struct Context {
    pub dir: PathBuf,
    pub json: bool,
}

impl Context {
    pub fn new(dir: PathBuf, json: bool) -> Self {
        Self { dir, json }
    }

    /// Prints `value` under `--json`, and otherwise what `text` writes.
    pub fn answer(
        &self,
        value: &impl Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.json {
            let mut out = BufWriter::new(io::stdout().lock());
            serde_json::to_writer(&mut out, value)?;
            writeln!(out)?;
            out.flush()
        } else {
            let mut out = BufWriter::new(anstream::stdout().lock());
            text(&mut out)?;
            out.flush()
        }
    }
}
