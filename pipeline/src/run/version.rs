//! Records a version's tests, under its build tool if it has one and else under our runner.

use std::time::{Duration, SystemTime};

use suitescope_builds::project::{Agent, Choice, Choose, Tested};
use suitescope_builds::{Options, Step, Version};
use suitescope_collector::Known;
use suitescope_profile::{Origin, Outcome};
use suitescope_runner::Order;

use super::outcomes::Outcomes;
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
    /// Globs on the files whose changes select no test.
    pub ignore: &'a [String],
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
    let (began, recorder) = (SystemTime::now(), Recorder::for_run(tools.results, tools.agent)?);
    let mut recorded = request.record(None, &recorder, tools)?;
    select::stamp(&mut recorded.profile, began);
    recorded.audit = select::audit(tools.results, &recorded.profile, request.ignore);
    tools.results.replace(&recorded.profile, &recorder.files()?)?;
    recorded.outcomes = Outcomes::remember(tools.results, &recorded.profile, |_| true);
    Ok(recorded)
}

impl Request<'_> {
    /// A choice of tests may come to none, but a whole run must not.
    pub(super) fn record(&self, choose: Option<Choose>, recorder: &Recorder, tools: &Tools) -> Result<Recorded, Error> {
        let jvm_option = recorder.jvm_option(self.options.clone());
        let agent = Agent { jvm_option: &jvm_option, notes: &recorder.notes() };
        let mut recorded =
            match tools.builder.test(self.version, agent, choose, &|step| (self.on_event)(Event::Step(step)))? {
                Some(tested) => collect_from_tool(tested, choose.is_some(), recorder),
                None => self.record_under_runner(choose, recorder, tools),
            }?;
        recorded.profile.run.origin = self.origin(tools.builder.options());
        Ok(recorded)
    }

    fn origin(&self, options: &Options) -> Option<Origin> {
        // A JDK that names the version wins over one for all, and of two alike the later.
        let java_home = options.java_homes.iter().max_by_key(|home| home.version.is_some());
        Some(Origin {
            path: self.version.path()?.into(),
            build_args: options.build_args.clone(),
            jvm_args: options.jvm_args.clone(),
            test_include: options.test_include.clone(),
            test_exclude: options.test_exclude.clone(),
            build_tool: options.build_tool.clone(),
            java_home: java_home.map(|home| home.folder.clone()),
            include: self.options.include.clone(),
            exclude: self.options.exclude.clone(),
        })
    }

    fn record_under_runner(
        &self,
        choose: Option<Choose>,
        recorder: &Recorder,
        tools: &Tools,
    ) -> Result<Recorded, Error> {
        let build = tools.builder.build(self.version, &|step| (self.on_event)(Event::Step(step)))?;
        let mut suite = Suite::whole(build, self.timeout.unwrap_or(Duration::MAX))?;
        for part in &mut suite.parts {
            if let Some(Choice::Only(tests)) = choose.map(|choose| choose(&suite.build, part.module)) {
                part.batches = vec![tests];
            }
        }
        let (version, log) = (suite.build.name.clone(), tools.builder.runner_log()?);
        (self.on_event)(Event::Step(Step::Testing { version, tool: "suitescope's runner", log: log.path().into() }));
        let manner = Manner {
            options: self.options.clone(),
            order: Order::Natural { most_jvms: self.forks },
            on_exit: Outcome::Unfinished,
            log: &log,
        };
        let profile = record(&suite, &manner, recorder, tools, &|progress| (self.on_event)(Event::Progress(progress)))?;
        if profile.tests.is_empty() && choose.is_none() {
            let reason = profile.run.incomplete.first().map_or(UNDER_THE_RUNNER, String::as_str);
            return Err(Error::no_tests(reason.into(), &log, Verdict::Unknown));
        }
        Ok(Recorded::unchecked(profile))
    }
}

fn collect_from_tool(mut tested: Tested, may_be_empty: bool, recorder: &Recorder) -> Result<Recorded, Error> {
    let mut profile = recorder.collect(Known::Build(&tested.build))?;
    profile.run.is_amended = !tested.incomplete.is_empty();
    profile.run.incomplete.append(&mut tested.incomplete);
    let mut recorded = Recorded::checked(profile, tested.results);
    if recorded.profile.tests.is_empty() && !may_be_empty {
        let reason = tested.skipping.or(recorded.profile.run.incomplete.pop()).unwrap_or(UNDER_A_TOOL.into());
        return Err(Error::no_tests(reason, &tested.log, recorded.verdict));
    }
    recorded.profile.run.notices.extend(tested.skipping.into_iter().chain(tested.left_out));
    Ok(recorded)
}
