//! Records a version's tests, under its build tool if it has one and else under our runner.

use std::time::Duration;

use suitescope_builds::runner::Progress;
use suitescope_builds::{Step, Version};
use suitescope_profile::{Outcome, Profile};

use super::suite::{Manner, Suite, record};
use super::{Error, Tools};
use crate::record::{AgentOptions, Recorder};

const UNDER_A_TOOL: &str = "check that the project has tests, and that its build and the filters let them run";
const UNDER_THE_RUNNER: &str = "check that `tests` holds compiled tests, that their framework is on the class path, \
                                and that the filters match their classes";

pub struct Request<'a> {
    pub version: &'a Version,
    pub options: AgentOptions,
    /// For our own runner: how long a test or fixture may take.
    pub timeout: Option<Duration>,
    /// For our own runner: the most JVMs at once.
    pub forks: usize,
}

pub enum Event {
    Step(Step),
    Progress(Progress),
}

/// Saves the profile, and gives it.
pub fn run_version(request: &Request, tools: &Tools, on_event: &(dyn Fn(Event) + Sync)) -> Result<Profile, Error> {
    let recorder = Recorder::new(tools.results, tools.agent)?;
    let on_step = |step| on_event(Event::Step(step));
    let jvm_option = recorder.jvm_option(request.options.clone());
    let profile = if let Some(mut tested) = tools.builder.test(request.version, &jvm_option, None, &on_step)? {
        let mut profile = recorder.collect(Some(&tested.build))?;
        if profile.tests.is_empty() {
            return Err(Error::no_tests(tested.skipping.unwrap_or(UNDER_A_TOOL.into()), &tested.log));
        }
        profile.run.incomplete.append(&mut tested.incomplete);
        profile.run.notices.extend(tested.skipping.into_iter().chain(tested.left_out));
        profile
    } else {
        let suite = Suite::whole(tools.builder.build(request.version, &on_step)?)?;
        let suite = Suite { timeout: request.timeout.unwrap_or(Duration::MAX), ..suite };
        let log = tools.builder.runner_log()?;
        on_step(Step::Testing {
            version: suite.build.name.clone(),
            tool: "suitescope's runner",
            log: log.path().into(),
        });
        let manner =
            Manner { options: request.options.clone(), jvms: request.forks, on_exit: Outcome::Unfinished, log: &log };
        let profile = record(&suite, &manner, &recorder, tools, &|progress| on_event(Event::Progress(progress)))?;
        if profile.tests.is_empty() {
            return Err(Error::no_tests(
                profile.run.incomplete.first().map_or(UNDER_THE_RUNNER, |first| first).into(),
                &log,
            ));
        }
        profile
    };
    tools.results.replace(&profile, Some(recorder))?;
    Ok(profile)
}
