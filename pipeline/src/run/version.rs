//! Records a version's tests, under its build tool if it has one and else under our runner.

use std::time::Duration;

use suitescope_builds::project::{Agent, Choice, Choose};
use suitescope_builds::{Step, Version};
use suitescope_collector::Known;
use suitescope_profile::{Build, Outcome, Profile};

use super::progress::Progress;
use super::suite::{Manner, Suite, record};
use super::{Error, Recorded, Tools, Verdict};
use crate::record::{AgentOptions, Recorder};
use crate::select;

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
    pub on_event: &'a (dyn Fn(Event) + Sync),
}

pub enum Event {
    Step(Step),
    Progress(Progress),
    /// Why every test runs, though only the impacted ones were asked for.
    Everything(String),
}

/// Saves the profile, and gives it.
pub fn run_version(request: &Request, tools: &Tools) -> Result<Recorded, Error> {
    request.run_all(None, tools)
}

impl Request<'_> {
    pub(super) fn build(&self, tools: &Tools) -> Result<Build, Error> {
        Ok(tools.builder.build(self.version, &|step| (self.on_event)(Event::Step(step)))?)
    }

    pub(super) fn run_all(&self, built: Option<&Build>, tools: &Tools) -> Result<Recorded, Error> {
        let recorder = Recorder::for_run(tools.results, tools.agent)?;
        let mut recorded = self.record(built, None, &recorder, tools)?;
        select::stamp(&mut recorded.profile);
        tools.results.replace(&recorded.profile, &recorder.files()?)?;
        Ok(recorded)
    }

    /// A choice of tests may come to none, but a whole run must not.
    pub(super) fn record(
        &self,
        built: Option<&Build>,
        choose: Option<Choose>,
        recorder: &Recorder,
        tools: &Tools,
    ) -> Result<Recorded, Error> {
        let on_step = |step| (self.on_event)(Event::Step(step));
        let lacks_tests = |profile: &Profile| profile.tests.is_empty() && choose.is_none();
        let jvm_option = recorder.jvm_option(self.options.clone());
        let agent = Agent { jvm_option: &jvm_option, notes: &recorder.notes() };
        if let Some(mut tested) = tools.builder.test(self.version, agent, choose, &on_step)? {
            let mut profile = recorder.collect(Known::Build(&tested.build))?;
            profile.run.is_amended = !tested.incomplete.is_empty();
            profile.run.incomplete.append(&mut tested.incomplete);
            let mut recorded = Recorded::checked(profile, tested.results);
            if lacks_tests(&recorded.profile) {
                let reason = tested.skipping.or(recorded.profile.run.incomplete.pop()).unwrap_or(UNDER_A_TOOL.into());
                return Err(Error::no_tests(reason, &tested.log, recorded.verdict));
            }
            recorded.profile.run.notices.extend(tested.skipping.into_iter().chain(tested.left_out));
            return Ok(recorded);
        }

        let build = built.map_or_else(|| self.build(tools), |build| Ok(build.clone()))?;
        let mut suite = Suite::whole(build, self.timeout.unwrap_or(Duration::MAX))?;
        if let Some(choose) = choose {
            for part in &mut suite.parts {
                if let Choice::Only(tests) = choose(&suite.build, part.module) {
                    part.batches = vec![tests];
                }
            }
        }
        let (version, log) = (suite.build.name.clone(), tools.builder.runner_log()?);
        on_step(Step::Testing { version, tool: "suitescope's runner", log: log.path().into() });
        let manner =
            Manner { options: self.options.clone(), most_jvms: self.forks, on_exit: Outcome::Unfinished, log: &log };
        let profile = record(&suite, &manner, recorder, tools, &|progress| (self.on_event)(Event::Progress(progress)))?;
        if lacks_tests(&profile) {
            let reason = profile.run.incomplete.first().map_or(UNDER_THE_RUNNER, String::as_str);
            return Err(Error::no_tests(reason.into(), &log, Verdict::Unknown));
        }
        Ok(Recorded::unchecked(profile))
    }
}
