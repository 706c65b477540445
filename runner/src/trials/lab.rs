//! Starts the JVMs for one module's trials, and knows how each of its tests can be started.

use std::path::{Path, PathBuf};

use suitescope_builds::{Builder, Log, Result};
use suitescope_bytecode::ClassPath;
use suitescope_bytecode::discover::{Framework, discover};
use suitescope_profile::{Module, Selected};

use super::options;
use super::protocol::{Call, Way};
use super::trial_jvm::TrialJvm;
use crate::batch::Order;
use crate::launch::{Launch, Setup};
use crate::launcher;
use crate::plan::{self, Planner};
use crate::protocol::instruction;

pub struct Lab<'a> {
    builder: &'a Builder,
    log: &'a Log,
    planner: Planner<'a>,
    /// The jars that the class path lacks.
    additions: Vec<PathBuf>,
    settings: String,
}

/// Where a JVM runs, and on what.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub workdir: &'a Path,
    pub temporary: &'a Path,
    /// The jar of the project's woven classes.
    pub woven: &'a Path,
    /// Whether it is for one trial in [`super::World::System`].
    pub is_for_one_trial: bool,
    /// Whether it is expected to be done within some seconds.
    pub is_short_lived: bool,
}

impl<'a> Lab<'a> {
    pub fn new(builder: &'a Builder, module: &'a Module, log: &'a Log) -> Result<Self> {
        let class_path = ClassPath::open(&module.class_path())?;
        let planner = Planner { module, known: discover(&module.tests, &class_path)? };
        let missing = if planner.needs_platform() { launcher::missing(&class_path) } else { Vec::new() };
        let additions = if missing.is_empty() { Vec::new() } else { builder.fetch(&missing)? };
        Ok(Self { builder, log, planner, additions, settings: plan::settings(module, &class_path) })
    }

    /// The ways that may start the test, the likeliest first. They are the same for all methods of a class.
    pub fn ways(&self, call: &Call) -> Vec<Way> {
        if call.method.is_empty() {
            return vec![Way { framework: Framework::Platform, hosts: vec!["java.lang.Object".into()] }];
        }
        let units = self.planner.units(&[Selected::whole(&call.class)], Order::Natural { most_jvms: 1 });
        let mut ways: Vec<_> = units.into_iter().map(|it| Way { framework: it.framework, hosts: it.classes }).collect();
        ways.sort_by_key(|way| !call.class.starts_with(&way.hosts[0]));
        // A test of TestNG may depend on one of any other class.
        if ways.iter().any(|way| way.framework == Framework::TestNg) {
            let classes = self.planner.known.iter().filter(|class| class.frameworks.contains(&Framework::TestNg));
            ways.push(Way { framework: Framework::TestNg, hosts: classes.map(|class| class.name.clone()).collect() });
        }
        ways
    }

    /// Does not wait for the JVM to be ready.
    pub fn start(&self, place: Place) -> Result<TrialJvm<'a>> {
        let own = self.planner.module;
        let jvm_args = options::moved(own, place.workdir, place.temporary);
        let module = Module { workdir: place.workdir.into(), jvm_args, ..own.clone() };
        let woven = place.is_for_one_trial.then(|| place.woven.to_owned());
        let class_path: Vec<_> = woven.into_iter().chain(own.class_path()).collect();
        let jvm_options = options::ours(own, place.is_short_lived);
        let setup = Setup { module: &module, class_path: &class_path, jvm_options, log: self.log };
        let launch = Launch::new(self.builder, setup, self.additions.clone())?;
        let mut jvm = launch.start_as("dev.suitescope.runner.Trials", true)?;
        jvm.tell(&(instruction("woven", [place.woven.to_string_lossy()]) + &self.settings));
        Ok(TrialJvm::new(jvm, self.log, &own.name))
    }
}
