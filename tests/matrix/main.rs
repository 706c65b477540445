//! The matrix of builds: each folder of `tests/fixtures/matrix` is one test, which holds suitescope against the reports
//! of the plain build.

mod check;
mod project;
mod reports;
mod results;
mod scratch;
#[expect(dead_code, unused_imports, reason = "the end-to-end tests use the rest")]
#[path = "../end_to_end/support/mod.rs"]
mod support;
mod tally;
mod tool;

use std::process::ExitCode;
use std::{env, mem};

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use project::Project;
use scratch::Scratch;

fn main() -> ExitCode {
    let mut arguments = Arguments::from_args();
    // One build at a time, so that the Gradle projects share a daemon.
    arguments.test_threads.get_or_insert(1);
    let trials = Project::all().into_iter().map(trial).collect();
    let conclusion = libtest_mimic::run(&arguments, trials);
    tool::stop_daemons();
    conclusion.exit_code()
}

fn trial(project: Project) -> Trial {
    let is_quick = project.settings.quick;
    Trial::ignorable_test(project.name.clone(), move || test(&project)).with_ignored_flag(!is_quick)
}

fn test(project: &Project) -> Result<Completion, Failed> {
    let program = match project.settings.tool.find() {
        Ok(program) => program,
        Err(needs) if project.settings.quick && env::var_os("CI").is_some() => {
            return Err(format!("CI needs {needs}").into());
        }
        Err(needs) => return Ok(Completion::ignored_with(format!("it needs {needs}"))),
    };
    let scratch = Scratch::new(project, program);
    let differences = check::differences(&scratch, &project.settings).unwrap_or_else(|error| vec![error]);
    if differences.is_empty() {
        return Ok(Completion::Completed);
    }
    let (about, list, folder) = (&project.settings.about, differences.join("\n- "), scratch.folder());
    // Not dropped, so that its logs and reports can be read.
    mem::forget(scratch);
    Err(format!("{about}\n- {list}\nThe copy is kept in {}", folder.display()).into())
}
