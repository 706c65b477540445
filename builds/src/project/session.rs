//! One start of a build tool: how our extension or init script gets in, and where it leaves its notes.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use suitescope_profile::Build;
use tempfile::TempDir;

use super::modules::Report;
use super::{Results, Tool, gradle, maven, results};
use crate::error::At;
use crate::{Builder, Result, jdk, process, store};

/// Programs that only start the command that follows them.
const LAUNCHERS: [&str; 8] = ["sh", "bash", "env", "nice", "nohup", "time", "timeout", "xvfb-run"];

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

/// What a build tool told of a build that the user's own command ran.
pub struct Told {
    pub build: Build,
    pub results: Results,
}

pub struct Session<'a> {
    builder: &'a Builder,
    notes: PathBuf,
    /// Holds `notes`, unless the caller gave a folder.
    _scratch: Option<TempDir>,
    selection: Option<PathBuf>,
}

impl<'a> Session<'a> {
    pub fn new(builder: &'a Builder) -> Result<Self> {
        let scratch = store::scratch()?;
        Ok(Self { builder, notes: scratch.path().into(), _scratch: Some(scratch), selection: None })
    }

    /// For a build that runs its tests under the agent, which looks for the notes in this folder.
    pub fn noting_in(builder: &'a Builder, notes: &Path) -> Result<Self> {
        fs::create_dir_all(notes).at(notes)?;
        Ok(Self { builder, notes: notes.into(), _scratch: None, selection: None })
    }

    /// The user's own command, set up so that its test JVMs get `jvm_option`.
    pub fn wrap(&self, program: &Path, arguments: &[OsString], jvm_option: &str) -> Result<Command> {
        let mut command = Command::new(program);
        // As in `sh gradlew test` and `timeout 600 mvn test`.
        let is_launcher = program.file_name().is_some_and(|name| LAUNCHERS.iter().any(|launcher| name == *launcher));
        let launched = arguments.iter().position(|word| is_launcher && Tool::of(word.as_ref()).is_some());
        let (leading, arguments) = arguments.split_at(launched.map_or(0, |position| position + 1));
        command.args(leading);
        match Tool::of(leading.last().map_or(program, Path::new)) {
            // A daemon would keep what is in JAVA_TOOL_OPTIONS, and hand it to later builds.
            Some(Tool::Gradle) => gradle::attach(&mut command, self, Mode::Watch, arguments, &[jvm_option])?,
            Some(Tool::Maven) => {
                maven::attach(&mut command, self, Mode::Watch, arguments)?;
                maven::add_agent(&mut command, &[], jvm_option);
            }
            None => process::add_tool_option(command.args(arguments), jvm_option),
        }
        Ok(command)
    }

    /// `None` unless a build tool ran and its notes make sense. Recordings can do without.
    pub fn told(&self) -> Option<Told> {
        let report = self.report().ok().filter(|report| !report.build.modules.is_empty())?;
        let is_gradle = report.tasks.iter().any(|task| task.note.one("tool") == Some("gradle"));
        let results = self.results(&report, if is_gradle { Tool::Gradle } else { Tool::Maven }).ok()?;
        Some(Told { build: report.build, results })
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
        self.builder.store.tool(name, bytes)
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
