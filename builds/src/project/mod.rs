//! Drives Maven and Gradle. A Maven extension and a Gradle init script note what the build knows, in one format.

mod extensions;
mod frameworks;
mod gradle;
mod left_out;
mod maven;
mod modules;
mod patterns;
mod results;
mod selection;
mod session;

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use suitescope_classfile::ClassFilter;
use suitescope_profile::Build;

use crate::process::Log;
use crate::runner::Selected;
use crate::{Builder, Error, Options, Result, Step, Version, git, jdk};
pub(crate) use modules::Report;
pub use results::Results;
pub use session::{Session, Told};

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

/// Tests to run, by the name of their module.
pub type Chosen = BTreeMap<String, Vec<Selected>>;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Maven,
    Gradle,
}

impl Tool {
    /// By a program's name: `mvn`, `./mvnw`, `/opt/gradle/bin/gradle`.
    pub fn of(program: &Path) -> Option<Self> {
        match program.file_stem()?.to_str()? {
            "mvn" | "mvnw" | "mvnd" => Some(Self::Maven),
            "gradle" | "gradlew" => Some(Self::Gradle),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Maven => "Maven",
            Self::Gradle => "Gradle",
        }
    }

    fn builds(self, folder: &Path) -> bool {
        let files: &[&str] = match self {
            Self::Maven => &["pom.xml"],
            Self::Gradle => &["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"],
        };
        files.iter().any(|file| folder.join(file).is_file())
    }
}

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
        // A wrapper that was committed from Windows has lost its permission to run.
        let needs_shell = self.program.is_absolute()
            && self.program.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 == 0);
        let mut command = Command::new(if needs_shell { Path::new("sh") } else { &self.program });
        command.args(needs_shell.then_some(&self.program)).current_dir(&self.folder);
        command.envs(java_home.map(|home| ("JAVA_HOME", home)));
        for variable in git::HOOK_VARIABLES {
            command.env_remove(variable);
        }
        command
    }

    pub fn compile(&self, builder: &Builder, version: &Version, on_step: &dyn Fn(Step)) -> Result<Report> {
        on_step(Step::Building { version: version.name().into(), tool: self.tool.name() });
        let (session, log) = (Session::new(builder)?, builder.log(&format!("build-{}", version.typed()))?);
        let mut command = self.start(builder, version)?;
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

    pub fn test(
        &self,
        builder: &Builder,
        version: &Version,
        Agent { jvm_option, notes }: Agent,
        chosen: Option<&Chosen>,
        on_step: &dyn Fn(Step),
    ) -> Result<Tested> {
        let (options, mut session) = (builder.options(), Session::noting_in(builder, notes)?);
        // Which task runs which class is known only once they are compiled.
        if chosen.is_some() || options.filters_tests() {
            let filter = ClassFilter::new(&options.test_include, &options.test_exclude);
            let report =
                builder.take_report(&self.folder).map_or_else(|| self.compile(builder, version, on_step), Ok)?;
            session.select(&selection::write(&report, chosen, &filter))?;
            builder.keep_report(&self.folder, report);
        }
        let log = builder.log("tests")?;
        on_step(Step::Testing { version: version.name().into(), tool: self.tool.name(), log: log.path().into() });
        let mut command = self.start(builder, version)?;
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

    fn start(&self, builder: &Builder, version: &Version) -> Result<Command> {
        let java_home = builder.options().java_home(version);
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
