//! A scratch copy of a project, and the commands that run in it.

use std::env;
use std::ffi::OsStr;
use std::path::{self, PathBuf};
use std::process::Command;

use crate::project::{Project, Settings};
use crate::support::{Done, Sandbox};

pub struct Scratch<'p> {
    settings: &'p Settings,
    /// The build tool's program.
    program: PathBuf,
    copy: Sandbox,
    /// Apart from the copy, where the build would see it.
    cache: Sandbox,
}

impl<'p> Scratch<'p> {
    pub fn new(project: &'p Project, program: PathBuf) -> Self {
        Self { settings: &project.settings, program, copy: Sandbox::from(&project.folder()), cache: Sandbox::new() }
    }

    pub fn folder(&self) -> PathBuf {
        self.copy.path("")
    }

    /// The build as the project's own people would run it.
    pub fn plain_build(&self) -> Done {
        let Settings { tool, goal, args, .. } = self.settings;
        let goal = goal.as_deref().unwrap_or("test");
        Done::of(self.command(&self.program).args(tool.keep_going()).args(args).arg(goal))
    }

    /// A suitescope command that builds the project, such as `run`.
    pub fn build_with(&self, subcommand: &[&str]) -> Done {
        let Settings { tool, goal, args, .. } = self.settings;
        let mut command = self.suitescope(subcommand);
        command.args(goal.iter().chain(args).map(|argument| format!("--build-arg={argument}")));
        if !tool.is_on_path() {
            command.arg("--build-tool").arg(&self.program);
        }
        Done::of(&mut command)
    }

    /// A suitescope command that reads the profile, such as `tests`.
    pub fn read_with(&self, subcommand: &str) -> Done {
        Done::of(&mut self.suitescope(&[subcommand]))
    }

    fn suitescope(&self, subcommand: &[&str]) -> Command {
        let binary = env::var_os("SUITESCOPE_BIN").unwrap_or_else(|| env!("CARGO_BIN_EXE_suitescope").into());
        let mut command = self.command(path::absolute(binary).unwrap());
        command.env("XDG_CACHE_HOME", self.cache.path("")).arg("--json").args(subcommand);
        command
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.copy.command(program);
        self.settings.tool.prepare(&self.program, &mut command);
        command
    }
}
