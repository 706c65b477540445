//! A scratch copy of a project, and the commands that run in it.

use std::ffi::OsStr;
use std::path::{self, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::project::{Edit, Project, Settings};
use crate::support::{Done, Sandbox};

/// Stands in for the build tool, and adds a byte to a file beside itself each time.
const COUNTER: &str = "#!/bin/sh\nprintf . >> \"$0.starts\"\nexec \"$COUNTED_TOOL\" \"$@\"\n";

/// How a suitescope command ended, and how often it started the build tool.
pub struct Counted {
    pub done: Done,
    pub starts: u64,
}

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

    pub fn apply(&self, edit: &Edit) {
        let text = fs::read_to_string(self.copy.path(&edit.file)).unwrap();
        assert!(text.contains(&edit.from), "{} has no `{}`", edit.file, edit.from);
        self.copy.write(&edit.file, text.replace(&edit.from, &edit.to));
    }

    /// A suitescope command that builds the project, such as `run`.
    pub fn build_with(&self, subcommand: &[&str]) -> Done {
        let mut command = self.building(subcommand);
        if !self.settings.tool.is_on_path() {
            command.arg("--build-tool").arg(&self.program);
        }
        Done::of(&mut command)
    }

    /// Like [`Self::build_with`], and counts the starts of the tool.
    pub fn build_counting(&self, subcommand: &[&str]) -> Counted {
        // It has the tool's name, by which suitescope tells Maven from Gradle.
        let counter = self.cache.path(self.program.file_name().unwrap());
        fs::write(&counter, COUNTER).unwrap();
        Done::of(Command::new("chmod").arg("+x").arg(&counter)).exits(0);
        let done =
            Done::of(self.building(subcommand).env("COUNTED_TOOL", &self.program).arg("--build-tool").arg(&counter));
        Counted { done, starts: fs::metadata(counter.with_extension("starts")).map_or(0, |file| file.len()) }
    }

    fn building(&self, subcommand: &[&str]) -> Command {
        let Settings { goal, args, .. } = self.settings;
        let mut command = self.suitescope(subcommand);
        command.args(goal.iter().chain(args).map(|argument| format!("--build-arg={argument}")));
        command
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
