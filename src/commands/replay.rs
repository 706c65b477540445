//! `replay`: runs just the named tests, in their order, in one fresh JVM.

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::process::ExitCode;
use std::time::Duration;

use suitescope_builds::Version;
use suitescope_os::interrupt;
use suitescope_output::flaky::Replayed;
use suitescope_pipeline::flaky::{self, Error};
use suitescope_pipeline::run::{self, DEFAULT_TIMEOUT, Tools};
use suitescope_profile::{Failure, Test};

use crate::arguments::{VersionArgs, settings_of};
use crate::context::{Context, only};
use crate::error::{FINDING, Usage};
use crate::terminal::run_progress::Display;
use crate::terminal::{FAINT, outcome_style, text, warn};

const EXAMPLES: &str = "Examples:
  suitescope replay ConfigTest#overrides CartTest#totals
  suitescope replay CartTest#totals --version HEAD~1";
/// How much of a stack trace is shown, at most.
const TRACE_LINES: usize = 12;

/// Run just these tests, in this order, in one fresh JVM
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Replay {
    /// A test's id, or a unique ending of one
    #[arg(value_name = "TEST", required = true)]
    tests: Vec<String>,
    /// A project's folder, a git revision, mvn:GROUP:ARTIFACT:VERSION or a .toml file
    #[arg(long, default_value = ".")]
    version: String,
    /// Stop a test or fixture that takes longer [default: 300]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU64>,
    #[command(flatten)]
    versions: VersionArgs,
}

impl Replay {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let typed = [&self.version];
        let (options, version) =
            (self.versions.options(&typed, &settings_of(&typed)?)?, Version::parse(&self.version)?);
        let (results, agent) = (context.results()?, context.agent()?);
        let builder = run::builder(&results, options)?;
        let tools = Tools { agent: &agent, results: &results, builder: &builder, receivers: 0 };
        let timeout = self.timeout.map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.get()));

        interrupt::install();
        let display = Display::new();
        let replayed = flaky::replay(&version, &self.tests, timeout, &tools, &|event| display.show(event));
        drop(display);
        if let (Err(_), Some(code)) = (&replayed, interrupt::exit_code()) {
            warn("interrupted");
            return Ok(code.into());
        }
        let flaky::Replayed { tests, notices } = replayed.map_err(as_usage)?;
        notices.iter().for_each(warn);
        context.answer(&Replayed::of(&tests), |out| tests.iter().try_for_each(|test| print(out, test)))?;
        Ok(if tests.iter().any(|test| test.outcome.is_failure()) { FINDING.into() } else { ExitCode::SUCCESS })
    }
}

/// Makes wrong usage of the errors that are.
pub(super) fn as_usage(error: Error) -> anyhow::Error {
    match error {
        Error::UnclearTest { typed, candidates } => {
            let hint = "name a method of one of the version's test classes, as in CartTest#totals";
            only::<()>(Err(candidates), "test", &typed, hint).expect_err("it was given an error").into()
        }
        other if other.is_wrong_usage() => Usage(other.to_string()).into(),
        other => other.into(),
    }
}

fn print(out: &mut dyn Write, test: &Test) -> io::Result<()> {
    let style = outcome_style(test.outcome);
    writeln!(out, "{style}{:10}{style:#} {}", test.outcome.as_str(), text(&test.id))?;
    for line in test.failure.iter().flat_map(|failure| down_to_the_test(failure, &test.class)) {
        writeln!(out, "{:10} {FAINT}{}{FAINT:#}", "", text(&line.replace('\t', "  ")))?;
    }
    Ok(())
}

/// The frames below the test's own class are the framework's.
fn down_to_the_test<'f>(failure: &'f Failure, class: &str) -> Vec<&'f str> {
    let mut lines: Vec<&str> = failure.stack_trace.lines().take(TRACE_LINES).collect();
    if let Some(own) = lines.iter().rposition(|line| line.starts_with("\tat ") && line.contains(class)) {
        lines.truncate(own + 1);
    }
    lines
}
