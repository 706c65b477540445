//! Sets the user's own command up so that its tests are recorded.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use suitescope_os::process::command_for;
use suitescope_profile::Build;

use super::results::Results;
use super::session::{Mode, Session};
use super::tool::Tool;
use super::tool_options::add_tool_option;
use super::{gradle, maven};
use crate::Result;

/// Programs that only start the command that follows them.
const LAUNCHERS: [&str; 8] = ["sh", "bash", "env", "nice", "nohup", "time", "timeout", "xvfb-run"];

/// What a build tool told of a build that the user's own command ran.
pub struct Told {
    pub build: Build,
    pub results: Results,
}

/// The user's command, ready to start, and the notes that it will leave.
pub struct Wrapped<'a> {
    pub command: Command,
    session: Session<'a>,
}

impl<'a> Wrapped<'a> {
    pub(crate) fn new(session: Session<'a>, program: &Path, arguments: &[OsString], jvm_option: &str) -> Result<Self> {
        let mut command = command_for(program);
        // As in `sh gradlew test` and `timeout 600 mvn test`.
        let is_launcher = program.file_name().is_some_and(|name| LAUNCHERS.iter().any(|launcher| name == *launcher));
        let (leading, arguments) = match arguments.iter().position(|word| Tool::of(word.as_ref()).is_some()) {
            Some(tool) if is_launcher => arguments.split_at(tool + 1),
            _ => arguments.split_at(0),
        };
        command.args(leading);
        match Tool::of(leading.last().map_or(program, Path::new)) {
            // A daemon would keep what is in JAVA_TOOL_OPTIONS, and hand it to later builds.
            Some(Tool::Gradle) => gradle::attach(&mut command, &session, Mode::Watch, arguments, &[jvm_option])?,
            Some(Tool::Maven) => {
                maven::attach(&mut command, &session, Mode::Watch, arguments)?;
                maven::add_agent(&mut command, &[], jvm_option);
            }
            None => add_tool_option(command.args(arguments), jvm_option),
        }
        Ok(Self { command, session })
    }

    /// `None` unless a build tool ran and its notes make sense. Recordings can do without.
    pub fn told(&self) -> Option<Told> {
        let report = self.session.report().ok().filter(|report| !report.build.modules.is_empty())?;
        let is_gradle = report.tasks.iter().any(|task| task.is_gradle());
        let results = self.session.results(&report, if is_gradle { Tool::Gradle } else { Tool::Maven }).ok()?;
        Some(Told { build: report.build, results })
    }
}
