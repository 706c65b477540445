//! `flaky`: finds the tests whose outcome depends on order or chance.

mod answer;
mod progress;

use std::num::{NonZeroU64, NonZeroUsize};
use std::process::ExitCode;
use std::time::Duration;

use suitescope_builds::{Options, Settings, Version};
use suitescope_os::interrupt;
use suitescope_pipeline::flaky::{self, Replay, Request};
use suitescope_pipeline::run::{self, Tools};

use super::replay::as_usage;
use crate::arguments::{VersionArgs, settings_of};
use crate::context::Context;
use crate::error::FINDING;
use crate::terminal::{quoted, warn};
use progress::Display;

const EXAMPLES: &str = "Examples:
  suitescope flaky                          the Maven or Gradle project in this folder
  suitescope flaky --test CartTest#totals   why does this one fail at times?
  suitescope flaky --rounds 20 --seed 7     look harder, in other orders";

/// Find tests that depend on order or chance, with the test that breaks each and what the two share
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Flaky {
    /// A project's folder, a git revision, mvn:GROUP:ARTIFACT:VERSION or a .toml file
    #[arg(default_value = ".")]
    version: String,
    /// How often each test is repeated, in seeded orders, to find random ones
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The same seed gives the same orders
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// List only this test; its cause is still sought in the whole suite; repeatable
    #[arg(long, value_name = "TEST")]
    test: Vec<String>,
    /// The most JVMs at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// When a test or fixture counts as hanging [default: from its recorded time]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU64>,
    /// List every test, also where many share a cause
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    versions: VersionArgs,
}

impl Flaky {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let typed = [&self.version];
        let (options, version) =
            (self.versions.options(&typed, &settings_of(&typed)?)?, Version::parse(&self.version)?);
        // `replay` reads the project's settings itself.
        let flags = self.versions.options(&typed, &Settings::default())?;
        let (results, agent) = (context.results()?, context.agent()?);
        let builder = run::builder(&results, options)?;
        let tools = Tools { agent: &agent, results: &results, builder: &builder, receivers: 0 };
        let cores = || std::thread::available_parallelism().ok();
        let jobs = self.jobs.or_else(cores).map_or(1, NonZeroUsize::get);

        interrupt::install();
        let display = Display::new();
        let request = Request {
            version: &version,
            tests: &self.test,
            settings: suitescope_order::Settings { rounds: self.rounds.into(), seed: self.seed, jobs },
            timeout: self.timeout.map(|seconds| Duration::from_secs(seconds.get())),
            replay: &|replay| replay_command(&replay, &self.version, &flags),
            on_event: &|event| display.show(event),
        };
        let found = flaky::find(&request, &tools);
        drop(display);
        if let (Err(_), Some(code)) = (&found, interrupt::exit_code()) {
            warn("interrupted before the search began");
            return Ok(code.into());
        }
        let findings = found.map_err(as_usage)?;
        findings.notices.iter().for_each(warn);
        let json = suitescope_output::flaky::Flaky::of(&findings);
        context.answer(&json, |out| answer::print(out, &findings, self.all))?;
        Ok(match interrupt::exit_code() {
            Some(code) if findings.is_interrupted => code.into(),
            _ if findings.tests.is_empty() => ExitCode::SUCCESS,
            _ => FINDING.into(),
        })
    }
}

/// With the flags that decide how tests run. Those that only choose tests make no difference to named ones.
fn replay_command(replay: &Replay, version: &str, flags: &Options) -> String {
    let mut words: Vec<String> = replay.tests.iter().map(|test| quoted(test)).collect();
    if version != "." {
        words.push(format!("--version {}", quoted(version)));
    }
    words.extend(flags.build_args.iter().map(|argument| format!("--build-arg={}", quoted(argument))));
    words.extend(flags.jvm_args.iter().map(|argument| format!("--jvm-arg={}", quoted(argument))));
    words.extend(flags.build_tool.iter().map(|tool| format!("--build-tool {}", quoted(&tool.to_string_lossy()))));
    for home in &flags.java_homes {
        let version = home.version.as_ref().map(|version| format!("{version}=")).unwrap_or_default();
        words.push(format!("--java-home {}", quoted(&format!("{version}{}", home.folder.display()))));
    }
    words.extend(replay.timeout.map(|limit| format!("--timeout {}", limit.as_secs_f64().ceil())));
    format!("suitescope replay {}", words.join(" "))
}
