//! `impacted`: lists the tests that a change can reach.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};
use std::process::ExitCode;

use suitescope_builds::Version;
use suitescope_os::interrupt;
use suitescope_output::evolve::ImpactedTests;
use suitescope_pipeline::run;
use suitescope_pipeline::select::Rules;
use suitescope_profile::{Profile, TestRef};
use suitescope_selection::{Reason, Selection};

use crate::arguments::SelectionFormat;
use crate::arguments::{IgnoreArgs, VersionArgs, settings_of};
use crate::context::Context;
use crate::terminal::{FAINT, HEADING, count, number, say, text, warn};

const EXAMPLES: &str = "Examples:
  suitescope impacted
  suitescope impacted --format surefire > impacted.txt && mvn test -Dsurefire.includesFile=$PWD/impacted.txt";
/// How many tests are listed for one reason without `--all`.
const SHORT_LIST: usize = 20;

/// List the recorded tests that could behave differently now, and new tests, each with its reason
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Impacted {
    /// A project's folder, a git revision, mvn:GROUP:ARTIFACT:VERSION or a .toml file
    #[arg(default_value = ".")]
    version: String,
    /// List every test, also where many share a reason
    #[arg(long)]
    all: bool,
    /// Print a file that makes the build run just these tests
    #[arg(long, conflicts_with_all = ["all", "json"])]
    format: Option<SelectionFormat>,
    #[command(flatten)]
    ignored: IgnoreArgs,
    #[command(flatten)]
    versions: VersionArgs,
}

impl Impacted {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let settings = settings_of(&[&self.version])?;
        let (options, version) = (self.versions.options(&[&self.version], &settings)?, Version::parse(&self.version)?);
        let profile = context.profile()?.load()?;
        let results = context.results()?;
        interrupt::install();
        let build = run::builder(&results, options)?.build(&version, &|step| say(text(&step.to_string())));
        if let Some(code) = interrupt::exit_code() {
            return Ok(code.into());
        }
        let build = build?;
        let selection = Rules::new(&results, &self.ignored.globs(&settings))?.select(&profile, &build)?;
        if let Some(why) = &selection.unguided {
            warn(format_args!("every test is listed, as {why}"));
        }
        context.answer(&ImpactedTests::of(&selection.tests), |out| match self.format {
            Some(format) => out.write_all(
                format
                    .render(&build, &selection.classes, selection.tests.iter().map(|test| test.id.as_str()))
                    .as_bytes(),
            ),
            None => self.print(out, &selection, &profile),
        })?;
        Ok(ExitCode::SUCCESS)
    }

    fn print(&self, out: &mut dyn Write, selection: &Selection, profile: &Profile) -> io::Result<()> {
        let mut by_reason = HashMap::<&Reason, Vec<&TestRef>>::new();
        for test in &selection.tests {
            by_reason.entry(&test.reason).or_default().push(&test.id);
        }
        let mut by_reason = Vec::from_iter(by_reason);
        by_reason.sort_by_key(|(_, tests)| (Reverse(tests.len()), tests[0]));
        let most = if self.all { usize::MAX } else { SHORT_LIST };
        for (reason, tests) in by_reason {
            writeln!(out, "Because {}:", text(&reason.to_string()))?;
            tests.iter().take(most).try_for_each(|test| writeln!(out, "  {}", text(test)))?;
            if tests.len() > most {
                writeln!(out, "  {FAINT}and {} more, which --all lists{FAINT:#}", number((tests.len() - most) as u64))?;
            }
            if let Some(remedy) = reason.remedy().filter(|_| 2 * tests.len() > selection.total()) {
                writeln!(out, "  {FAINT}hint: {}{FAINT:#}", text(&remedy))?;
            }
            writeln!(out)?;
        }
        let (some, all) = (number(selection.tests.len() as u64), count(selection.total(), "test"));
        let seconds = selection.spared_time(profile).as_secs_f64();
        writeln!(out, "{HEADING}{some} of {all} impacted.{HEADING:#} The others took {seconds:.1} s.")
    }
}
