//! Maven's command lines.

use std::ffi::{OsStr, OsString};
use std::process::{Command, ExitStatus};

use super::modules::Report;
use super::session::{Mode, Session};
use crate::{Result, process};

const EXTENSION: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/maven.jar"));
const EXTENSION_PATH: &str = "-Dmaven.ext.class.path=";
/// A build cache would skip the very steps that we learn from.
const ALWAYS: [&str; 3] = ["--batch-mode", "-Dstyle.color=never", "-Dmaven.build.cache.enabled=false"];
/// These judge sources and make no classes. They cost time, and old revisions often fail them.
const CHECKS: [&str; 8] =
    ["rat", "checkstyle", "enforcer", "spotless.check", "animal.sniffer", "pmd", "spotbugs", "license"];
const PHASES_WITH_TESTS: [&str; 6] =
    ["test", "package", "integration-test", "post-integration-test", "verify", "install"];

pub(super) fn compile(command: &mut Command, session: &Session, arguments: &[String]) -> Result<()> {
    command.args(ALWAYS).args(CHECKS.map(skip));
    attach(command, session, Mode::Compile, &with_phase(arguments))
}

pub(super) fn test(
    command: &mut Command,
    session: &Session,
    arguments: &[String],
    jvm_args: &[String],
    jvm_option: &str,
) -> Result<()> {
    process::add_tool_option(command.args(ALWAYS).arg("--fail-never"), jvm_option);
    command.env("SUITESCOPE_JVM_ARGS", jvm_args.join("\n"));
    attach(command, session, Mode::Test, &with_phase(arguments))
}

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
    let mut extensions = OsString::from(EXTENSION_PATH);
    extensions.push(session.tool("maven.jar", EXTENSION)?);
    for argument in arguments.iter().map(AsRef::as_ref) {
        match argument.to_str().and_then(|text| text.strip_prefix(EXTENSION_PATH)) {
            Some(theirs) => extensions.push(format!(":{theirs}")),
            None => drop(command.arg(argument)),
        }
    }
    session.announce(command.arg(extensions), mode);
    Ok(())
}

fn skip(check: &str) -> String {
    format!("-D{check}.skip=true")
}

/// Surefire hands the tests every property of the command line, but ours are no part of the build.
pub(super) fn is_our_property(argument: &str) -> bool {
    argument.starts_with(EXTENSION_PATH) || ALWAYS.contains(&argument) || CHECKS.map(skip).contains(&argument.into())
}

/// `test`, unless the user names a phase that includes it.
fn with_phase(arguments: &[String]) -> Vec<&str> {
    let has_phase = arguments.iter().any(|argument| PHASES_WITH_TESTS.contains(&argument.as_str()));
    arguments.iter().map(String::as_str).chain((!has_phase).then_some("test")).collect()
}

/// The modules that failed once their tests had begun. `None` if anything failed before that.
pub(super) fn failures_in_tests(report: &Report, status: ExitStatus) -> Option<Vec<String>> {
    let failed = report.projects.iter().filter(|project| project.is("failed"));
    let module = |project: &suitescope_notes::Note| {
        let task = report.tasks.iter().find(|task| task.note.folder() == project.folder())?;
        Some(report.build.modules[task.module].name.clone())
    };
    failed.map(module).collect::<Option<_>>().filter(|_| status.success())
}
