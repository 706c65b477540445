//! Has a project's build tool compile it, or run its tests.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use suitescope_os::process::script_command;
use suitescope_profile::Build;

use super::modules::Report;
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
    pub const HINT: &str = "install it, or name another with --build-tool";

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
        let project = Self::new(folder, Tool::Maven, &if is_gradle { Options::default() } else { options.clone() });
        let mut command = project.command(None);
        maven::goal(&mut command, session, &project.arguments, goal).map(|()| command)
    }

    fn new(folder: &Path, tool: Tool, options: &Options) -> Self {
        let (wrapper, installed) = if tool == Tool::Maven { ("mvnw", "mvn") } else { ("gradlew", "gradle") };
        // A module's wrapper lies with its root.
        let mut own_and_above = folder.ancestors().take_while(|above| tool.builds(above));
        let wrapper = own_and_above.find_map(|above| Some(above.join(wrapper)).filter(|file| file.is_file()));
        let named = options.build_tool.clone().filter(|program| Tool::of(program).is_none_or(|kind| kind == tool));
        let program = named.or(wrapper).unwrap_or_else(|| installed.into());
        Self { folder: folder.into(), tool, program, arguments: options.build_args.clone() }
    }

    fn command(&self, java_home: Option<&Path>) -> Command {
        let mut command = script_command(&self.program);
        command.current_dir(&self.folder);
        command.envs(java_home.map(|home| ("JAVA_HOME", home)));
        for variable in git::HOOK_VARIABLES {
            command.env_remove(variable);
        }
        command
    }

    /// Compiles the program and its tests, and runs none.
    pub fn compile(&self, errand: &Errand) -> Result<Report> {
        let Errand { store, version, on_step, .. } = *errand;
        on_step(Step::Building { version: version.name().into(), tool: self.tool.name() });
        let (session, log) = (Session::new(store)?, store.build_log(version.typed())?);
        let mut command = self.start(errand)?;
        match self.tool {
            Tool::Maven => maven::compile(&mut command, &session, &self.arguments)?,
            Tool::Gradle => gradle::compile(&mut command, &session, &self.arguments)?,
        }
        let status = log.run(&mut command, Self::HINT)?;
        let report = session.report()?;
        if !status.success() || report.build.modules.is_empty() {
            return Err(self.failure(version, status, &log));
        }
        Ok(report)
    }

    /// `selection` says which tests to run, if not all.
    pub fn test(&self, errand: &Errand, agent: Agent, selection: Option<&str>) -> Result<Tested> {
        let (Errand { store, options, version, on_step }, Agent { jvm_option, notes }) = (*errand, agent);
        let mut session = Session::noting_in(store, notes)?;
        if let Some(lines) = selection {
            session.select(lines)?;
        }
        let log = store.log("tests")?;
        on_step(Step::Testing { version: version.name().into(), tool: self.tool.name(), log: log.path().into() });
        let mut command = self.start(errand)?;
        match self.tool {
            Tool::Maven => maven::test(&mut command, &session, &self.arguments, &options.jvm_args, jvm_option)?,
            Tool::Gradle => gradle::test(&mut command, &session, &self.arguments, &options.jvm_args, jvm_option)?,
        }
        let status = log.run(&mut command, Self::HINT)?;
        let report = session.report()?;
        let stumbled = match self.tool {
            Tool::Maven => maven::failures_in_tests(&report, status),
            Tool::Gradle => gradle::failures_in_tests(&report, status, &log),
        };
        let Some(stumbled) = stumbled.filter(|_| !report.build.modules.is_empty()) else {
            return Err(self.failure(version, status, &log));
        };
        let explain = |place| {
            format!("{} failed in or after the tests of {place}: see {}", self.tool.name(), log.path().display())
        };
        let mut incomplete: Vec<String> = stumbled.into_iter().map(explain).collect();
        if self.tool == Tool::Maven
            && incomplete.is_empty()
            && let Some(symptom) = maven::lost_fork(&log)
        {
            incomplete.push(format!("Maven says \"{symptom}\": see {}", log.path().display()));
        }
        let results = session.results(&report, self.tool)?;
        let (skipping, left_out) = (report.skipping(), report.left_out());
        Ok(Tested { build: report.build, results, incomplete, skipping, left_out, log })
    }

    fn start(&self, errand: &Errand) -> Result<Command> {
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
