//! Records whatever test JVMs the user's own command starts.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use suitescope_builds::project::Agent;
use suitescope_collector::Known;
use suitescope_os::process::run_in_foreground;
use suitescope_profile::Profile;

use super::outcomes::Outcomes;
use super::{Error, Recorded, Tools};
use crate::record::{AgentOptions, Recorder};
use crate::select::{self, Audit};

pub struct Finished {
    /// As a shell would give it.
    pub status: u8,
    /// It was saved if it has tests.
    pub profile: Profile,
    pub audit: Option<Audit>,
    pub outcomes: Outcomes,
}

/// With `keep_stdout_clear`, what the command prints goes to stderr.
pub fn run_command(
    program: &Path,
    arguments: &[OsString],
    options: AgentOptions,
    ignore: &[String],
    keep_stdout_clear: bool,
    tools: &Tools,
) -> Result<Finished, Error> {
    let began = SystemTime::now();
    let recorder = Recorder::for_run(tools.results, tools.agent)?;
    let names_its_own_roots = !options.program.is_empty() || !options.tests.is_empty();
    let agent = Agent { jvm_option: &recorder.jvm_option(options), notes: &recorder.notes() };
    let mut wrapped = tools.builder.wrap(program, arguments, agent)?;
    if keep_stdout_clear {
        wrapped.command.stdout(io::stderr());
    }
    let ending = run_in_foreground(&mut wrapped.command).map_err(suitescope_builds::Error::from)?;
    let (build, results) = wrapped.told().map(|told| (told.build, told.results)).unzip();
    let build = if names_its_own_roots { None } else { build };
    let mut profile = recorder.collect(Known::Build(&build.unwrap_or_default()))?;
    if let Some(results) = results {
        profile = Recorded::checked(profile, results).profile;
    }
    let (mut audit, mut outcomes) = (None, Outcomes::default());
    if !profile.tests.is_empty() {
        profile.run.incomplete.extend(ending.cut_short.map(|how| format!("the command {how}")));
        select::stamp(&mut profile, began);
        audit = select::audit(tools.results, &profile, ignore);
        tools.results.replace(&profile, &recorder.files()?)?;
        outcomes = Outcomes::remember(tools.results, &profile, |_| true);
    }
    Ok(Finished { status: ending.status, profile, audit, outcomes })
}
