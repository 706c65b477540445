//! How a pool's JVMs are started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use suitescope_builds::{At, Builder, Error, Log, Result, jdk};
use suitescope_os::interrupt;
use suitescope_os::process::{Group, LONGEST_ARGUMENT, argument_file, hand_down};
use suitescope_profile::Module;

use crate::jvm::Jvm;

const RUNNER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runner.jar"));
/// Where JVMs fill the cores, the optimising compiler takes its time from the tests, and most of it goes on code that is
/// only lukewarm. These are 10 to 30 times HotSpot's own thresholds.
const PATIENT_JIT: [&str; 4] = [
    "-XX:Tier4InvocationThreshold=150000",
    "-XX:Tier4MinInvocationThreshold=18000",
    "-XX:Tier4CompileThreshold=450000",
    "-XX:Tier4BackEdgeThreshold=400000",
];

/// What all JVMs of a pool have in common.
pub struct Setup<'a> {
    pub module: &'a Module,
    /// The module's own, or one that puts its tests on another program.
    pub class_path: &'a [PathBuf],
    /// Options before the module's own, such as the agent's.
    pub jvm_options: Vec<String>,
    /// Where the tests' output goes.
    pub log: &'a Log,
}

pub(crate) struct Launch<'a> {
    pub setup: Setup<'a>,
    java: PathBuf,
    class_path: OsString,
}

impl<'a> Launch<'a> {
    /// `additions` are jars that the class path lacks.
    pub fn new(builder: &Builder, setup: Setup<'a>, additions: Vec<PathBuf>) -> Result<Self> {
        let java = jdk::java(setup.module.java_home.as_deref())?;
        let entries = [setup.class_path, &additions, &[builder.tool("runner.jar", RUNNER)?]].concat();
        let class_path = env::join_paths(&entries).map_err(|_| Error::ClassPath {
            path: entries.iter().find(|entry| env::join_paths([entry]).is_err()).cloned().unwrap_or_default(),
        })?;
        Ok(Self { setup, java, class_path })
    }

    pub fn start(&self, shares_cores: bool) -> Result<Jvm> {
        self.start_as("dev.suitescope.runner.Main", shares_cores)
    }

    pub fn start_as(&self, main_class: &str, shares_cores: bool) -> Result<Jvm> {
        interrupt::check()?;
        let Setup { module, jvm_options, log, .. } = &self.setup;
        // JVMs that run the same tests side by side must not meet in the folder for temporary files.
        let scratch = suitescope_builds::scratch()?;
        let mut command = Command::new(&self.java);
        command.args(jvm_options).args(["-ea", &format!("-Djava.io.tmpdir={}", scratch.path().display())]);
        if shares_cores {
            command.args(PATIENT_JIT);
        }
        command.args(jdk::stack_option()).args(&module.jvm_args);
        command.arg("-cp").arg(self.class_path_argument(scratch.path())?).arg(main_class);
        command.current_dir(&module.workdir).envs(module.environment.iter().cloned());
        // Instructions have a pipe of their own, since a test's child that inherits stdin must find it empty.
        let (their_end, instructions) = io::pipe().at(&self.java)?;
        let their_path = hand_down(their_end, &mut command).at(&self.java)?;
        command.arg(their_path).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log.handle()?);
        Ok(Jvm::new(Group::start(&mut command, jdk::HINT)?, instructions, log.handle()?, scratch))
    }

    /// The error for a JVM that ended before it asked for work.
    pub fn failure(&self) -> Error {
        let Setup { module, jvm_options, log, .. } = &self.setup;
        let is_ascii =
            self.class_path.is_ascii() && module.workdir.as_os_str().is_ascii() && jvm_options.concat().is_ascii();
        let advice = if is_ascii { "check its arguments".into() } else { locale_advice() };
        log.failure(format!("the JVM for the tests of {} did not start; {advice}", module.name))
    }

    /// A long class path goes into a file of arguments.
    fn class_path_argument(&self, scratch: &Path) -> Result<OsString> {
        if self.class_path.len() <= LONGEST_ARGUMENT {
            return Ok(self.class_path.clone());
        }
        let file = scratch.join("class-path");
        let escaped = self.class_path.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
        fs::write(&file, argument_file(&format!("\"{escaped}\""))).at(&file)?;
        Ok(format!("@{}", file.display()).into())
    }
}

fn locale_advice() -> String {
    let setting = |name: &str| match env::var(name) {
        Ok(value) if !value.is_empty() => Some(format!("{name}={value}")),
        _ => None,
    };
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(setting).unwrap_or("LANG is not set".into());
    format!(
        "its paths are not all ASCII, and Java reads them by the locale ({locale}). If that is not an installed UTF-8 \
         locale, set LC_ALL=C.UTF-8; otherwise check the JVM's arguments"
    )
}
