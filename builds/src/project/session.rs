//! One start of a build tool: how our extension or init script gets in, and where it leaves its notes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::modules::Report;
use super::results::{self, Results};
use super::tool::Tool;
use crate::error::At;
use crate::store::{self, Store};
use crate::{Result, jdk};

/// What the extension or init script does to the tests.
#[derive(Clone, Copy)]
pub(super) enum Mode {
    /// They run as the user's command says.
    Watch,
    /// None runs.
    Compile,
    /// All run, past any failure.
    Test,
}

pub(crate) struct Session<'a> {
    store: &'a Store,
    notes: PathBuf,
    /// Holds `notes`, unless the caller gave a folder.
    _scratch: Option<TempDir>,
    selection: Option<PathBuf>,
}

impl<'a> Session<'a> {
    pub fn new(store: &'a Store) -> Result<Self> {
        let scratch = store::scratch()?;
        Ok(Self { store, notes: scratch.path().into(), _scratch: Some(scratch), selection: None })
    }

    /// For a build that runs its tests under the agent, which looks for the notes in this folder.
    pub fn noting_in(store: &'a Store, notes: &Path) -> Result<Self> {
        fs::create_dir_all(notes).at(notes)?;
        Ok(Self { store, notes: notes.into(), _scratch: None, selection: None })
    }

    pub(super) fn results(&self, report: &Report, tool: Tool) -> Result<Results> {
        results::read(&self.notes, report, tool)
    }

    pub(crate) fn report(&self) -> Result<Report> {
        Report::new(suitescope_notes::read(&self.notes).at(&self.notes)?)
    }

    pub(super) fn select(&mut self, lines: &str) -> Result<()> {
        let file = self.selection.insert(self.notes.join("selection"));
        fs::write(&*file, lines).at(file)
    }

    pub(super) fn tool(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        self.store.tool(name, bytes)
    }

    /// These go by the environment, since Gradle's configuration cache is keyed on the command line.
    pub(super) fn announce(&self, command: &mut Command, mode: Mode) {
        let mode = match mode {
            Mode::Watch => "watch",
            Mode::Compile => "compile",
            Mode::Test => "test",
        };
        command.env("SUITESCOPE_NOTES", &self.notes).env("SUITESCOPE_MODE", mode);
        command.env("SUITESCOPE_STACK", jdk::stack_option().unwrap_or_default());
        match &self.selection {
            Some(file) => command.env("SUITESCOPE_SELECTION", file),
            None => command.env_remove("SUITESCOPE_SELECTION"),
        };
    }
}
