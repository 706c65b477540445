//! Records a version once, has its tests searched, and keeps what was found.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant, SystemTime};

use suitescope_builds::{Step, Version};
use suitescope_order::{Finding, Findings, Settings};
use suitescope_profile::{Build, Outcome, Profile, Test, TestId};
use suitescope_runner::{Limits, Order};

use super::error::{Error, reason_in};
use super::limits;
use super::names::Names;
use super::notices::gaps_in;
use super::searcher::{Event, Replay, Searcher};
use crate::record::{AgentOptions, Recorder};
use crate::results::Kept;
use crate::run::{self, DEFAULT_TIMEOUT, Manner, Tools};
use crate::select;

pub struct Request<'a> {
    pub version: &'a Version,
    /// The tests whose rows are wanted, as typed; none for all.
    pub tests: &'a [String],
    pub settings: Settings,
    /// For every test and fixture. Without it, each test's limit comes from its recorded time.
    pub timeout: Option<Duration>,
    /// Spells the command.
    pub replay: &'a (dyn Fn(Replay) -> String + Sync),
    pub on_event: &'a (dyn Fn(Event) + Sync),
}

/// Saves the findings, and gives them. If the user interrupts the search, they are those that were confirmed by then.
pub fn find(request: &Request, tools: &Tools) -> Result<Findings, Error> {
    Findings::check_replaceable(tools.results)?;
    let began = SystemTime::now();
    let build = tools.builder.build(request.version, &|step| (request.on_event)(Event::Step(step)))?;
    let names = if request.tests.is_empty() { None } else { Some(Names::of(&build).map_err(run::Error::from)?) };
    let named = names.iter().flat_map(|names| request.tests.iter().map(|typed| names.find(typed)));
    let named = named.collect::<Result<Vec<_>, _>>()?;

    let recording = Instant::now();
    let mut profile = record(build, request, tools)?;
    let recording = recording.elapsed();
    select::stamp(&mut profile, began);
    let log = tools.builder.runner_log()?.path().display().to_string();
    if profile.tests.is_empty() {
        return Err(Error::NoTests { reason: reason_in(&profile.run.incomplete), log });
    }
    let mut wanted = HashSet::new();
    for test in named {
        let is_it = |row: &&Test| {
            row.module == test.module && row.class == test.class && row.method.as_ref() == Some(&test.method)
        };
        let Some(row) = profile.tests.iter().find(is_it) else {
            return Err(Error::NotRun { test: test.id, reason: String::new(), log });
        };
        wanted.insert(row.id.without_parameters());
    }

    let searcher = Searcher {
        profile: &profile,
        tools,
        settings: request.settings,
        limits: &|suite| match request.timeout {
            Some(timeout) => Limits::all(timeout),
            None => limits::from_recording(&profile, suite, recording, DEFAULT_TIMEOUT),
        },
        is_wanted: &|test| wanted.is_empty() || wanted.contains(test.id.without_parameters()),
        is_whole: true,
        replay: request.replay,
        on_event: request.on_event,
        test_runs: AtomicU64::new(profile.tests.iter().filter(|row| row.turn.is_some()).count() as u64),
    };
    let mut findings = searcher.search()?;
    findings.notices.splice(0..0, gaps_in(&profile));
    let is_unsearched = |row: &Finding| match findings.is_interrupted {
        true => findings.of(&row.id).is_none(),
        false => !wanted.is_empty() && !wanted.contains(row.id.without_parameters()),
    };
    keeping_earlier(&findings, is_unsearched, tools).save(tools.results)?;
    Ok(findings)
}

/// Works out why these test methods failed in a run, as far as other tests or chance are to blame.
///
/// The profile's build must still be there. Nothing is saved, and the rows have no `replay`.
pub fn examine(
    profile: &Profile,
    failing: &[TestId],
    tools: &Tools,
    timeout: Duration,
) -> Result<Findings, run::Error> {
    let wanted: HashSet<_> = failing.iter().map(|id| id.without_parameters()).collect();
    let searcher = Searcher {
        profile,
        tools,
        settings: Settings {
            rounds: 1,
            seed: 0,
            jobs: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
        },
        limits: &|_| Limits::all(timeout),
        is_wanted: &|test| wanted.contains(test.id.without_parameters()),
        is_whole: false,
        replay: &|_| String::new(),
        on_event: &|_| {},
        test_runs: AtomicU64::new(0),
    };
    let findings = searcher.search()?;
    suitescope_os::interrupt::check().map_err(suitescope_builds::Error::from)?;
    Ok(findings)
}

/// The whole suite in one JVM for each module, so that the recorded order is one order.
fn record(build: Build, request: &Request, tools: &Tools) -> Result<Profile, run::Error> {
    let suite = run::Suite::whole(build, request.timeout.unwrap_or(DEFAULT_TIMEOUT))?;
    let (version, log) = (suite.build.name.clone(), tools.builder.runner_log()?);
    (request.on_event)(Event::Step(Step::Testing { version, tool: "suitescope's runner", log: log.path().into() }));
    let options = AgentOptions { receivers: 0, ..AgentOptions::default() };
    let manner = Manner { options, order: Order::Natural { most_jvms: 1 }, on_exit: Outcome::FailRe, log: &log };
    let recorder = Recorder::new(tools.results, tools.agent)?;
    run::record(&suite, &manner, &recorder, tools, &|progress| (request.on_event)(Event::Recording(progress)))
}

/// A search of some tests must not make `minimize` forget what an earlier one knew of the others.
fn keeping_earlier(findings: &Findings, is_unsearched: impl Fn(&Finding) -> bool, tools: &Tools) -> Findings {
    // What cannot be read is about to be replaced anyway.
    let earlier = Findings::load(tools.results.dir()).ok().flatten().unwrap_or_default();
    let kept: Vec<Finding> = earlier.tests.into_iter().filter(is_unsearched).collect();
    let mut all = findings.clone();
    if !kept.is_empty() && earlier.code != findings.code {
        all.notices.push("some rows are from an earlier search, of other code".into());
    }
    all.tests.extend(kept);
    all.tests.sort_by(|a, b| a.id.cmp(&b.id));
    all
}
