//! Gradle's command lines.

use std::ffi::OsStr;
use std::process::{Command, ExitStatus};

use super::report::Report;
use super::session::{Mode, Session};
use crate::Result;
use crate::log::{GENERATED, Log};

const INIT_SCRIPT: &str = include_str!("init.gradle");

/// Asks for `test` all the same, as only a task that begins knows its class path. The init script stops it there.
pub(super) fn compile(command: &mut Command, session: &Session, arguments: &[String]) -> Result<()> {
    attach(command.args(["--console=plain", "test"]), session, Mode::Compile, arguments, &[])
}

/// Goes on past a task that fails.
pub(super) fn test(
    command: &mut Command,
    session: &Session,
    arguments: &[String],
    jvm_args: &[String],
    jvm_option: &str,
) -> Result<()> {
    let jvm_args: Vec<&str> = jvm_args.iter().map(String::as_str).chain([jvm_option]).collect();
    attach(command.args(["--console=plain", "--continue", "test"]), session, Mode::Test, arguments, &jvm_args)
}

/// Adds the arguments, and our init script, which gives `jvm_args` to the test JVMs and to no other.
pub(super) fn attach(
    command: &mut Command,
    session: &Session,
    mode: Mode,
    arguments: &[impl AsRef<OsStr>],
    jvm_args: &[&str],
) -> Result<()> {
    let script = session.tool("init.gradle", format!("// {GENERATED}\n{INIT_SCRIPT}").as_bytes())?;
    command.arg("--init-script").arg(script).args(arguments).env("SUITESCOPE_JVM_ARGS", jvm_args.join("\n"));
    session.announce(command, mode);
    Ok(())
}

/// The test tasks that failed, as one does when its JVM dies. `None` if anything else failed.
pub(super) fn failures_in_tests(report: &Report, status: ExitStatus, log: &Log) -> Option<Vec<String>> {
    if status.success() {
        return Some(Vec::new());
    }
    let text = log.text();
    let failed = text.lines().filter_map(|line| line.strip_prefix("Execution failed for task '")?.split('\'').next());
    let failed: Vec<String> = failed.map(String::from).collect();
    let are_tests = failed.iter().all(|path| report.tasks.iter().any(|task| task.name() == path));
    (are_tests && !failed.is_empty()).then_some(failed)
}
