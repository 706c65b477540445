//! One start of a build tool: how our extension or init script gets in, and where it leaves its notes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use suitescope_notes::Note;
use tempfile::TempDir;

use super::questions::Questions;
use super::report::Report;
use super::results::{self, Results};
use super::tool::Tool;
use crate::error::At;
use crate::store::{self, Store};
use crate::{Result, jdk};

/// Inside the folder of notes. They are kept apart, since the agent reads the others.
const QUESTIONS: &str = "questions";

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

/// Whether this process is part of a build, or of a user's command, that suitescope has started.
pub fn is_inside_our_command() -> bool {
    env::var_os("SUITESCOPE_NOTES").is_some()
        || env::var("JAVA_TOOL_OPTIONS").is_ok_and(|options| options.contains("suitescope_agent"))
}

/// The folder of notes for one start.
pub(crate) struct Session<'a> {
    store: &'a Store,
    notes: PathBuf,
    /// Holds `notes`, unless the caller gave a folder.
    _scratch: Option<TempDir>,
}

impl<'a> Session<'a> {
    /// For a build that runs no test.
    pub fn new(store: &'a Store) -> Result<Self> {
        let scratch = store::scratch()?;
        Ok(Self { store, notes: scratch.path().into(), _scratch: Some(scratch) })
    }

    /// For a build that runs its tests under the agent, which looks for the notes in this folder.
    pub fn noting_in(store: &'a Store, notes: &Path) -> Result<Self> {
        fs::create_dir_all(notes).at(notes)?;
        Ok(Self { store, notes: notes.into(), _scratch: None })
    }

    pub(super) fn results(&self, report: &Report, tool: Tool) -> Result<Results> {
        results::read(&self.notes, report, tool)
    }

    pub(crate) fn report(&self) -> Result<Report> {
        Report::new(&self.notes()?)
    }

    /// Those that the tool has left so far.
    pub(super) fn notes(&self) -> Result<Vec<Note>> {
        suitescope_notes::read(&self.notes).at(&self.notes)
    }

    /// Has each test task of the command ask what it may leave out. Comes after [`Self::announce`].
    pub(super) fn invite_questions(&self, command: &mut Command) -> Result<Questions> {
        let questions = Questions::in_folder(self.notes.join(QUESTIONS))?;
        command.env("SUITESCOPE_QUESTIONS", &questions.folder);
        Ok(questions)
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
        // We may ourselves be running in a test of such a build.
        command.env_remove("SUITESCOPE_QUESTIONS");
    }
}
