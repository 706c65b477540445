//! Has a project's build tool compile it, or run its tests.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use suitescope_os::process::{script_command, script_in};
use suitescope_profile::Build;

use super::answer::Answer;
use super::chooser::{Choose, Chooser};
use super::report::Report;
use super::results::Results;
use super::session::Session;
use super::tool::Tool;
use super::{gradle, maven};
use crate::error::{Error, Result};
use crate::log::Log;
use crate::options::Options;
use crate::step::Step;
use crate::store::Store;
use crate::version::Version;
use crate::{git, jdk};

/// What javac, Maven and Gradle say on a JDK that is too old or too new.
const WRONG_JDK: [&str; 7] = [
    "is no longer supported. Use",
    "invalid target release",
    "invalid source release",
    "invalid flag: --release",
    "error: release version",
    "Unsupported class file major version",
    "Cannot find a Java installation",
];

/// What a build tool is started for.
#[derive(Clone, Copy)]
pub(crate) struct Errand<'a> {
    pub store: &'a Store,
    pub options: &'a Options,
    pub version: &'a Version,
    pub on_step: &'a dyn Fn(Step),
}

/// How a build tool's test JVMs are recorded.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    /// One more argument for each test JVM.
    pub jvm_option: &'a str,
    /// Where the agent looks for the build's notes.
    pub notes: &'a Path,
}

/// What came of having the build tool run the tests.
pub struct Tested {
    pub build: Build,
    pub results: Results,
    /// Why tests may be missing.
    pub incomplete: Vec<String>,
    /// Says so if the build is set to skip tests.
    pub skipping: Option<String>,
    /// Says so if the build has tests in a later phase.
    pub left_out: Option<String>,
    pub log: Log,
}

/// A folder that Maven or Gradle builds.
pub(crate) struct Project {
    pub folder: PathBuf,
    tool: Tool,
    program: PathBuf,
    arguments: Vec<String>,
}

impl Project {
    /// The user's next step where the tool does not start.
    pub const HINT: &str = "install it, or name another with --build-tool";

    /// Maven where the folder has both builds, unless the user names a Gradle.
    pub fn find(folder: &Path, options: &Options) -> Option<Self> {
        let named = options.build_tool.as_deref();
        let prefers_gradle =
            named.and_then(Path::file_name).is_some_and(|name| name.to_string_lossy().contains("gradle"));
        let order = if prefers_gradle { [Tool::Gradle, Tool::Maven] } else { [Tool::Maven, Tool::Gradle] };
        order.into_iter().find(|tool| tool.builds(folder)).map(|tool| Self::new(folder, tool, options))
    }

    /// For our own POMs. What the user said of a Gradle build is not meant for them.
    pub fn maven_goal(folder: &Path, goal: &str, options: &Options, session: &Session) -> Result<Command> {
        let is_gradle = options.build_tool.as_deref().and_then(Tool::of) == Some(Tool::Gradle);
        let options = if is_gradle { &Options::default() } else { options };
        let project = Self::new(folder, Tool::Maven, options);
        let mut command = project.command(None);
        maven::goal(&mut command, session, &project.arguments, goal)?;
        Ok(command)
    }

    fn new(folder: &Path, tool: Tool, options: &Options) -> Self {
        // A module's wrapper lies with its root.
        let mut own_and_above = folder.ancestors().take_while(|above| tool.builds(above));
        let wrapper = own_and_above.find_map(|above| script_in(above, tool.wrapper()));
        let named = options.build_tool.clone().filter(|program| Tool::of(program).is_none_or(|kind| kind == tool));
        let program = named.or(wrapper).unwrap_or_else(|| tool.program().into());
        Self { folder: folder.into(), tool, program, arguments: options.build_args.clone() }
    }

    fn command(&self, java_home: Option<&Path>) -> Command {
        let mut command = script_command(&self.program);
        command.current_dir(&self.folder);
        if let Some(home) = java_home {
            command.env("JAVA_HOME", home);
        }
        for variable in git::HOOK_VARIABLES {
            command.env_remove(variable);
        }
        command
    }

    /// Compiles the program and its tests, and runs none.
    pub fn compile(&self, errand: &Errand) -> Result<Build> {
        let Errand { store, version, on_step, .. } = *errand;
        on_step(Step::Building { version: version.name().into(), tool: self.tool.name() });
        let (session, log) = (Session::new(store)?, store.build_log(version.typed())?);
        let mut command = self.command_for(errand)?;
        match self.tool {
            Tool::Maven => maven::compile(&mut command, &session, &self.arguments)?,
            Tool::Gradle => gradle::compile(&mut command, &session, &self.arguments)?,
        }
        let status = log.run(&mut command, Self::HINT)?;
        let report = session.report()?;
        if !status.success() || report.build.modules.is_empty() {
            return Err(self.failure(version, status, &log));
        }
        Ok(report.build)
    }

    /// Compiles and tests with one start of the tool. `choose` and the user's globs narrow each task as it begins.
    pub fn test(&self, errand: &Errand, agent: Agent, choose: Option<Choose>) -> Result<Tested> {
        let Errand { store, options, version, on_step } = *errand;
        let (session, log) = (Session::noting_in(store, agent.notes)?, store.log("tests")?);
        on_step(Step::Testing { version: version.name().into(), tool: self.tool.name(), log: log.path().into() });
        let mut command = self.command_for(errand)?;
        match self.tool {
            Tool::Maven => maven::test(&mut command, &session, &self.arguments, &options.jvm_args, agent.jvm_option)?,
            Tool::Gradle => gradle::test(&mut command, &session, &self.arguments, &options.jvm_args, agent.jvm_option)?,
        }
        let status = if choose.is_some() || options.filters_tests() {
            Self::run_narrowed(&mut command, &session, &log, Chooser::new(choose, options, version))?
        } else {
            log.run(&mut command, Self::HINT)?
        };

        let report = session.report()?;
        let Some(incomplete) = self.gaps(&report, status, &log) else {
            return Err(self.failure(version, status, &log));
        };
        let results = session.results(&report, self.tool)?;
        let (skipping, left_out) = (report.skipping(), report.left_out());
        Ok(Tested { build: report.build, results, incomplete, skipping, left_out, log })
    }

    fn run_narrowed(command: &mut Command, session: &Session, log: &Log, mut chooser: Chooser) -> Result<ExitStatus> {
        let questions = session.invite_questions(command)?;
        let mut tool = log.start(command, Self::HINT)?;
        questions.serve(&mut tool, |question| {
            let answer = session.notes().and_then(|notes| chooser.answer(question, &notes, &questions.folder));
            // A parallel task may have removed a file under us. A lasting fault comes up again when the build has ended.
            answer.map(Answer::into_text).unwrap_or_default()
        })
    }

    /// Why tests may be missing. `None` if the build failed elsewhere than in its tests.
    fn gaps(&self, report: &Report, status: ExitStatus, log: &Log) -> Option<Vec<String>> {
        if report.build.modules.is_empty() {
            return None;
        }
        let places = match self.tool {
            Tool::Maven => maven::failures_in_tests(report, status)?,
            Tool::Gradle => gradle::failures_in_tests(report, status, log)?,
        };
        let (tool, path) = (self.tool.name(), log.path().display());
        if self.tool == Tool::Maven
            && places.is_empty()
            && let Some(symptom) = maven::lost_fork(log)
        {
            return Some(vec![format!("Maven says \"{symptom}\": see {path}")]);
        }
        Some(places.iter().map(|place| format!("{tool} failed in or after the tests of {place}: see {path}")).collect())
    }

    /// Checks the JDK first, as the tools' own word on a missing one is obscure.
    fn command_for(&self, errand: &Errand) -> Result<Command> {
        let java_home = errand.options.java_home(errand.version);
        jdk::java(java_home)?;
        Ok(self.command(java_home))
    }

    fn failure(&self, version: &Version, status: ExitStatus, log: &Log) -> Error {
        let name = if version.name() == "." { "this project" } else { version.name() };
        let text = log.text();
        if status.success() && !text.contains("BUILD FAILURE") {
            return log.failure(format!("{} found no Java module in {name}", self.tool.name()));
        }
        let needs_other_jdk = WRONG_JDK.iter().any(|symptom| text.contains(symptom));
        let hint =
            if needs_other_jdk { "\nhint: it needs another JDK: name one with --java-home [VERSION=]DIR" } else { "" };
        log.failure(format!("{name} does not build with {}{hint}", self.tool.name()))
    }
}
