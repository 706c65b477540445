//! Records tests under our own runner.

use std::path::PathBuf;
use std::time::Duration;

use suitescope_builds::Log;
use suitescope_bytecode::discover::test_classes;
use suitescope_collector::Known;
use suitescope_collector::mishaps::{self, Casualties};
use suitescope_profile::{Build, Module, ModuleIndex, Outcome, Profile, Selected};
use suitescope_runner::{Batch, Limits, Order, Pool, Setup};

use super::error::Error;
use super::progress::{Meter, OnProgress};
use super::tools::Tools;
use crate::record::{AgentOptions, Recorder};
use crate::threads::side_by_side;

/// How long a test or fixture may take, unless the user says.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Clone, Debug)]
pub struct Suite {
    /// Its modules' `program` and `tests` are what the agent measures.
    pub build: Build,
    pub parts: Vec<Part>,
    pub limits: Limits,
}

/// Some of one module's tests, on one class path.
#[derive(Clone, Debug)]
pub struct Part {
    pub module: usize,
    pub class_path: Vec<PathBuf>,
    /// Two batches never share a JVM.
    pub batches: Vec<Vec<Selected>>,
}

impl Suite {
    /// Every test that the build's filters let through.
    pub fn whole(build: Build, timeout: Duration) -> Result<Self, Error> {
        let mut parts = Vec::new();
        for (index, module) in build.modules.iter().enumerate() {
            let classes = test_classes(module)?.into_iter().map(Selected::whole).collect();
            parts.push(Part { module: index, class_path: module.class_path(), batches: vec![classes] });
        }
        Ok(Self { build, parts, limits: Limits::all(timeout) })
    }
}

/// Runs the suite on all idle cores. A test that hangs or ends its JVM is `fail-re`, and the others still run.
///
/// Several threads may call this at once: together they keep to one busy JVM per core.
pub fn run_suite(suite: &Suite, tools: &Tools, on_progress: OnProgress) -> Result<Profile, Error> {
    let recorder = Recorder::new(tools.results, tools.agent)?;
    let options = AgentOptions { receivers: tools.receivers, ..AgentOptions::default() };
    let manner = Manner {
        options,
        order: Order::Natural { most_jvms: usize::MAX },
        on_exit: Outcome::FailRe,
        log: &*tools.builder.runner_log()?,
    };
    record(suite, &manner, &recorder, tools, on_progress)
}

/// Where the commands differ.
pub(crate) struct Manner<'a> {
    pub options: AgentOptions,
    /// Of each batch.
    pub order: Order,
    /// The outcome of a test that ends its JVM.
    pub on_exit: Outcome,
    pub log: &'a Log,
}

pub(crate) fn record(
    suite: &Suite,
    manner: &Manner,
    recorder: &Recorder,
    tools: &Tools,
    on_progress: OnProgress,
) -> Result<Profile, Error> {
    let parts: Vec<&Part> =
        suite.parts.iter().filter(|part| part.batches.iter().any(|tests| !tests.is_empty())).collect();
    let mut pools = Vec::new();
    for part in &parts {
        let jvm_options = vec![recorder.jvm_option(agent_options(part, &suite.build, &manner.options))];
        let module = &suite.build.modules[part.module];
        pools.push(Pool::new(
            tools.builder,
            Setup { module, class_path: &part.class_path, jvm_options, log: manner.log },
        )?);
    }

    let meter = Meter::new(on_progress);
    let batches = parts.iter().zip(&pools).flat_map(|(part, pool)| part.batches.iter().map(move |it| (part, pool, it)));
    let casualties = side_by_side(batches, |(part, pool, tests)| {
        // A JVM's recording is whole only once it has ended.
        let batch = Batch { tests, order: manner.order, is_isolated: true, limits: &suite.limits };
        let mishaps = pool.run(batch, &|event| meter.follow(&event))?;
        Ok(Casualties { module: part.module as ModuleIndex, selected: tests, mishaps })
    });
    let casualties: Vec<_> = casualties.into_iter().collect::<Result<_, Error>>()?;

    let mut profile = recorder.collect(Known::Watched(&suite.build))?;
    mishaps::settle(&mut profile, &casualties, manner.on_exit);
    profile.run.incomplete.extend(unrecorded_jvms(&profile, pools.iter().map(Pool::testing_jvms).sum()));
    Ok(profile)
}

/// Tells the agent which entries of the part's class path are the program, and which are tests.
fn agent_options(part: &Part, build: &Build, options: &AgentOptions) -> AgentOptions {
    let roots = |of: fn(&Module) -> &[PathBuf]| {
        let is_measured = |entry: &&PathBuf| build.modules.iter().any(|module| of(module).contains(entry));
        part.class_path.iter().filter(is_measured).cloned().collect()
    };
    AgentOptions { program: roots(|module| &module.program), tests: roots(|module| &module.tests), ..options.clone() }
}

/// An agent that could not even begin its recording has left nothing in it that says so.
fn unrecorded_jvms(profile: &Profile, testing_jvms: usize) -> Option<String> {
    let recorded = profile.run.recordings.iter().filter(|(_, length)| *length > 0).count();
    (recorded < testing_jvms).then(|| {
        format!("only {recorded} of the {testing_jvms} JVMs that ran tests left a recording; the disk may be full")
    })
}
