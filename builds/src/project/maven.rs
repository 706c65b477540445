//! Maven's command lines.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::{env, fs};

use super::extensions;
use super::properties::{ALWAYS, CHECKS, EXTENSION_PATH, skip};
use super::report::Report;
use super::session::{Mode, Session};
use super::tool_options::add_tool_option;
use crate::Result;
use crate::log::Log;

const EXTENSION: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/maven.jar"));
/// What Surefire says of a JVM that did not run all its tests. Some releases then go on, as they are told to ignore failures.
const LOST_FORK: [&str; 4] = [
    "The forked VM terminated without properly saying goodbye",
    "Error occurred in starting fork",
    "There was an error in the forked process",
    "There was a timeout",
];
const PHASES_WITH_TESTS: [&str; 6] =
    ["test", "package", "integration-test", "post-integration-test", "verify", "install"];

/// Asks for `test` all the same, as only an execution that begins knows its settings. The extension skips it there.
pub(super) fn compile(command: &mut Command, session: &Session, arguments: &[String]) -> Result<()> {
    command.args(ALWAYS).args(CHECKS.map(skip));
    attach(command, session, Mode::Compile, &with_phase(arguments))
}

/// Goes on past a module that fails.
pub(super) fn test(
    command: &mut Command,
    session: &Session,
    arguments: &[String],
    jvm_args: &[String],
    jvm_option: &str,
) -> Result<()> {
    add_agent(command.args(ALWAYS).arg("--fail-never"), jvm_args, jvm_option);
    attach(command, session, Mode::Test, &with_phase(arguments))
}

/// Gives the test JVMs the agent, and these further arguments.
pub(super) fn add_agent(command: &mut Command, jvm_args: &[String], jvm_option: &str) {
    let mut for_surefire = jvm_args.to_vec();
    if starts_a_daemon(command) {
        // A daemon would keep what is in JAVA_TOOL_OPTIONS, and go on recording into a folder that is gone.
        for_surefire.push(jvm_option.into());
    } else {
        // Unlike Surefire's argLine, this reaches tests in Maven's own JVM, and those of other plugins.
        add_tool_option(command, jvm_option);
    }
    command.env("SUITESCOPE_JVM_ARGS", for_surefire.join("\n"));
}

/// `mvnd` may also follow a program that only starts it, such as `timeout`.
fn starts_a_daemon(command: &Command) -> bool {
    let mut words = [command.get_program()].into_iter().chain(command.get_args());
    words.any(|word| Path::new(word).file_stem().is_some_and(|name| name == "mvnd"))
}

/// Runs one goal on a POM of our own.
pub(super) fn goal(command: &mut Command, session: &Session, arguments: &[String], goal: &str) -> Result<()> {
    attach(command.args(ALWAYS).args(["--non-recursive", goal]), session, Mode::Watch, arguments)
}

/// Adds the arguments, and our extension beside any of the user's.
pub(super) fn attach(
    command: &mut Command,
    session: &Session,
    mode: Mode,
    arguments: &[impl AsRef<OsStr>],
) -> Result<()> {
    let arguments: Vec<OsString> = arguments.iter().map(OsString::from).collect();
    let folder = command.get_current_dir().map_or_else(|| env::current_dir().unwrap_or_default(), PathBuf::from);
    let mut definition = OsString::from(EXTENSION_PATH);
    definition.push(session.tool("maven.jar", EXTENSION)?);
    if let Some(theirs) = extensions::configured(&arguments, &folder) {
        definition.push(format!("{}{theirs}", suitescope_os::java::PATH_SEPARATOR));
    }
    // Of two definitions the later wins.
    session.announce(command.args(arguments).arg(definition), mode);
    Ok(())
}

/// `test`, unless the user names a phase that includes it.
fn with_phase(arguments: &[String]) -> Vec<&str> {
    let has_phase = arguments.iter().any(|argument| PHASES_WITH_TESTS.contains(&argument.as_str()));
    let mut words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    if !has_phase {
        words.push("test");
    }
    words
}

/// The modules that failed once their tests had begun. `None` if anything failed before that.
pub(super) fn failures_in_tests(report: &Report, status: ExitStatus) -> Option<Vec<String>> {
    // Under `--fail-never`, only a build that cannot begin fails as a whole.
    if !status.success() {
        return None;
    }
    let mut names = Vec::new();
    for project in report.projects.iter().filter(|project| project.is("failed")) {
        let task = report.tasks.iter().find(|task| task.note.folder() == project.folder())?;
        names.push(report.build.modules[task.module].name.clone());
    }
    Some(names)
}

/// The first line of the log that tells of a test JVM that was lost.
pub(super) fn lost_fork(log: &Log) -> Option<String> {
    let lines = BufReader::new(fs::File::open(log.path()).ok()?).split(b'\n').map_while(|line| line.ok());
    let mut errors =
        lines.filter(|line| line.starts_with(b"[ERROR]")).map(|line| String::from_utf8_lossy(&line).into_owned());
    errors.find_map(|line| LOST_FORK.into_iter().find(|symptom| line.contains(symptom)).map(String::from))
}
