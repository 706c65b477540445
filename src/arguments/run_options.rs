//! The options that say how a version's tests are run and recorded, for `run` and the commands that run tests too.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use suitescope_builds::{Builder, Settings, Version};
use suitescope_pipeline::record::{AgentOptions, DEFAULT_RECEIVERS};
use suitescope_pipeline::results::Results;
use suitescope_pipeline::run::{self, Event, Request, Tools};

use super::ignore::IgnoreArgs;
use super::versions::{VersionArgs, settings_of};
use crate::context::Context;

#[derive(clap::Args)]
pub struct RunOptions {
    #[command(flatten)]
    pub ignored: IgnoreArgs,
    /// Measure only the program classes that match, such as 'com.acme.*'; repeatable
    #[arg(long, value_name = "GLOB", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    include: Vec<String>,
    /// Do not measure the program classes that match; repeatable
    #[arg(long, value_name = "GLOB", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    exclude: Vec<String>,
    /// The most distinct receivers to count per method and test; 0 turns them off [default: 1000]
    #[arg(long, value_name = "N")]
    receivers: Option<u32>,
    /// For a .toml or mvn: version: stop a test or fixture that takes longer
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU64>,
    /// For a .toml or mvn: version: the most JVMs at once [default: 1]
    #[arg(long, value_name = "N")]
    forks: Option<NonZeroUsize>,
    #[command(flatten)]
    pub versions: VersionArgs,
}

/// A version with all that it takes to run its tests. It holds the results folder for as long as it lives.
pub struct Prepared {
    pub version: Version,
    pub builder: Builder,
    pub results: Results,
    pub agent: PathBuf,
    pub options: AgentOptions,
    /// Globs on the files whose changes select no test.
    pub ignore: Vec<String>,
    pub timeout: Option<Duration>,
    pub forks: usize,
}

impl RunOptions {
    /// Adds the project's settings to the flags, and builds nothing yet.
    pub fn prepare(&self, typed: &str, context: &Context) -> anyhow::Result<Prepared> {
        let settings = settings_of(&[typed])?;
        let build_options = self.versions.options(&[typed], &settings)?;
        let version = Version::parse(typed)?;
        let results = context.results()?;
        Ok(Prepared {
            version,
            agent: context.agent()?,
            builder: run::builder(&results, build_options)?,
            results,
            options: self.agent_options(&settings),
            ignore: self.ignored.globs(&settings),
            timeout: self.timeout.map(|seconds| Duration::from_secs(seconds.get())),
            forks: self.forks.map_or(1, NonZeroUsize::get),
        })
    }

    pub fn agent_options(&self, settings: &Settings) -> AgentOptions {
        AgentOptions {
            include: [&settings.include[..], &self.include].concat(),
            exclude: [&settings.exclude[..], &self.exclude].concat(),
            receivers: self.receivers.or(settings.receivers).unwrap_or(DEFAULT_RECEIVERS),
            ..AgentOptions::default()
        }
    }
}

impl Prepared {
    pub fn tools(&self) -> Tools<'_> {
        Tools { agent: &self.agent, results: &self.results, builder: &self.builder, receivers: self.options.receivers }
    }

    pub fn request<'a>(&'a self, on_event: &'a (dyn Fn(Event) + Sync)) -> Request<'a> {
        let Self { version, ignore, timeout, forks, .. } = self;
        Request { version, options: self.options.clone(), ignore, timeout: *timeout, forks: *forks, on_event }
    }
}
