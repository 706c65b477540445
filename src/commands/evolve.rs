//! `evolve`: explains the changes to a test suite over a history of versions.

use std::process::ExitCode;
use std::time::Duration;

use suitescope_os::interrupt;
use suitescope_pipeline::evolve::{self, Request, Share};
use suitescope_pipeline::run::{self, Tools};

use crate::arguments::GateArgs;
use crate::arguments::{VersionArgs, settings_of};
use crate::context::Context;
use crate::terminal::evolve_progress::Display;
use crate::terminal::warn;

const EXAMPLES: &str = "Examples:
  suitescope evolve v1.0 v1.1 v2.0
  suitescope evolve main . --fail-on coverage-lost --fail-on regression --markdown summary.md
  suitescope evolve main . --fail-on weakened
  suitescope evolve mvn:commons-cli:commons-cli:1.3.1 mvn:commons-cli:commons-cli:1.4";

/// Say which tests were repaired, refactored, deleted or added between versions, why, and what that did to coverage
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Evolve {
    /// Oldest first; each a project's folder, a git revision, mvn:GROUP:ARTIFACT:VERSION or a .toml file
    #[arg(value_name = "VERSION", num_args = 2.., required = true)]
    history: Vec<String>,
    /// Stop a test or fixture that takes longer [default: 300; on the other version's program, 20 times the test's own
    /// time and at least 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Compare only share I of N of the pairs, for `merge` to join
    #[arg(long, value_name = "I/N", conflicts_with = "fail_on")]
    shard: Option<Share>,
    /// Count the mutants that each changed test no longer kills or newly kills, and try those on changed lines
    #[arg(long)]
    mutants: bool,
    #[command(flatten)]
    gates: GateArgs,
    #[command(flatten)]
    versions: VersionArgs,
}

fn seconds(typed: &str) -> Result<Duration, &'static str> {
    let seconds = typed.parse::<f64>().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds above 0")
}

impl Evolve {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let options = self.versions.options(&self.history, &settings_of(&self.history)?)?;
        let (results, agent) = (context.results()?, context.agent()?);
        let builder = run::builder(&results, options)?;
        let tools = Tools { agent: &agent, results: &results, builder: &builder, receivers: 0 };
        let with_mutants = self.mutants || self.gates.needs_mutants();
        let request = Request { versions: &self.history, timeout: self.timeout, share: self.shard, with_mutants };
        interrupt::install();
        let display = Display::new();
        let outcome = evolve::evolve(&request, &tools, &|event| display.show(event));
        drop(display);
        if let (Err(_), Some(code)) = (&outcome, interrupt::exit_code()) {
            warn("interrupted; finished builds and runs are kept, and the same command resumes");
            return Ok(code.into());
        }
        self.gates.deliver(outcome?, context, |_| Ok(()))
    }
}
