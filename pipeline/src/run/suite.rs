//! Records tests under our own runner.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use suitescope_builds::process::Log;
use suitescope_builds::runner::{self, Job, Limits, Progress, Selected};
use suitescope_builds::{class_path, test_classes};
use suitescope_collector::Known;
use suitescope_profile::{Build, Module, ModuleIndex, Outcome, Profile};

use super::mishaps::{self, Casualties};
use super::{Error, Tools};
use crate::record::{AgentOptions, Recorder};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Clone, Debug)]
pub struct Suite {
    /// Its modules' `program` and `tests` are what the agent measures.
    pub build: Build,
    pub parts: Vec<Part>,
    /// For a fixture, and a test without a limit of its own.
    pub timeout: Duration,
    /// By `class#method`, without parameters or case.
    pub timeouts: HashMap<String, Duration>,
}

/// Some of one module's tests. Two parts never share a JVM.
#[derive(Clone, Debug)]
pub struct Part {
    pub module: usize,
    pub class_path: Vec<PathBuf>,
    pub classes: Vec<Selected>,
}

impl Suite {
    /// Every test that the build's filters let through.
    pub fn whole(build: Build) -> Result<Self, Error> {
        let part = |(index, module)| {
            let classes = test_classes(module)?.into_iter().map(|class| Selected { class, methods: None }).collect();
            Ok(Part { module: index, class_path: class_path(module), classes })
        };
        let parts = build.modules.iter().enumerate().map(part).collect::<Result<_, Error>>()?;
        Ok(Self { build, parts, timeout: DEFAULT_TIMEOUT, timeouts: HashMap::new() })
    }
}

/// Runs the suite on all idle cores. A test that hangs or ends its JVM is `fail-re`, and the others still run.
///
/// Several threads may call this at once: together they keep to one busy JVM per core.
pub fn run_suite(suite: &Suite, tools: &Tools, on_progress: &(dyn Fn(Progress) + Sync)) -> Result<Profile, Error> {
    let recorder = Recorder::new(tools.results, tools.agent)?;
    let options = AgentOptions { receivers: tools.receivers, ..AgentOptions::default() };
    let manner = Manner { options, jvms: usize::MAX, on_exit: Outcome::FailRe, log: &*tools.builder.runner_log()? };
    record(suite, &manner, &recorder, tools, on_progress)
}

/// Where `run` and `evolve` differ.
pub(super) struct Manner<'a> {
    pub options: AgentOptions,
    /// The most JVMs for one part.
    pub jvms: usize,
    /// The outcome of a test that ends its JVM.
    pub on_exit: Outcome,
    pub log: &'a Log,
}

pub(super) fn record(
    suite: &Suite,
    manner: &Manner,
    recorder: &Recorder,
    tools: &Tools,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<Profile, Error> {
    let modules = &suite.build.modules;
    let jobs = suite.parts.iter().map(|part| {
        let module = &modules[part.module];
        let roots = |of: fn(&Module) -> &[PathBuf]| {
            let is_measured = |entry: &&PathBuf| modules.iter().any(|module| of(module).contains(entry));
            part.class_path.iter().filter(is_measured).cloned().collect()
        };
        let (program, tests) = (roots(|module| &module.program), roots(|module| &module.tests));
        let jvm_option = recorder.jvm_option(AgentOptions { program, tests, ..manner.options.clone() });
        Job { module, class_path: &part.class_path, classes: &part.classes, jvm_option }
    });
    let limits = Limits { timeout: suite.timeout, timeouts: &suite.timeouts, jvms: manner.jvms };
    let watched = runner::run(tools.builder, &jobs.collect::<Vec<_>>(), &limits, manner.log, on_progress)?;
    let casualties = suite.parts.iter().zip(watched.mishaps).map(|(part, mishaps)| Casualties {
        module: part.module as ModuleIndex,
        selected: &part.classes,
        mishaps,
    });
    let mut profile = recorder.collect(Known::Watched(&suite.build))?;
    mishaps::settle(&mut profile, &casualties.collect::<Vec<_>>(), manner.on_exit);
    profile.run.incomplete.extend(unrecorded_jvms(&profile, watched.testing_jvms));
    Ok(profile)
}

/// An agent that could not even begin its recording has left nothing in it that says so.
fn unrecorded_jvms(profile: &Profile, testing_jvms: usize) -> Option<String> {
    let recorded = profile.run.recordings.iter().filter(|(_, length)| *length > 0).count();
    (recorded < testing_jvms).then(|| {
        format!("only {recorded} of the {testing_jvms} JVMs that ran tests left a recording; the disk may be full")
    })
}
