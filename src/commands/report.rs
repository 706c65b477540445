//! `report`: one HTML page with all that the results folder holds.

use std::path::{Path, PathBuf};

use anyhow::bail;
use serde_json::json;
use suitescope_classifier::Evolution;
use suitescope_mutants::Mutation;
use suitescope_order::{Findings, History};
use suitescope_output::file;
use suitescope_output::report::{Report as Page, Run, SUSPECTS};
use suitescope_pipeline::results::{Kept, Kind, REPORT};
use suitescope_pipeline::{explain, patch};
use suitescope_profile::Profile;
use suitescope_source::Error as SourceError;
use suitescope_surgeon::{DEFAULT_THRESHOLD, Suite};

use crate::context::Context;
use crate::terminal::{count, number, text, warn};

/// Write one offline HTML page with all that the results folder holds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope report --open")]
pub struct Report {
    /// Where to write it [default: report.html in the results folder]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Open it in the default browser
    #[arg(long)]
    open: bool,
}

impl Report {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let Self { output, open } = self;
        let profile = context.profile_if_any()?.map(|file| file.load()).transpose()?;
        let evolution = Evolution::load(&context.dir)?;
        let flaky = Findings::load(&context.dir)?;
        if profile.is_none() && evolution.is_none() && flaky.is_none() {
            bail!(
                "there is nothing to report in {}; run `suitescope run` or `suitescope evolve OLD NEW` first, or name \
                 their folder with --dir",
                context.dir.display()
            );
        }
        let report = match &profile {
            Some(profile) => page_of_run(profile, evolution.as_ref(), flaky.as_ref(), &context.dir)?,
            None => Page::new(None, evolution.as_ref(), flaky.as_ref()),
        };
        let path = match output {
            Some(path) => path,
            None => context.results()?.file(REPORT, Kind::Report)?,
        };
        file::write(&path, |out| out.write_all(report.html.as_bytes()))?;
        warn_of_sources(&report.missing_sources);

        let name = path.to_string_lossy();
        let bytes = report.html.len();
        context.answer(&json!({ "output": name, "bytes": bytes }), |out| {
            writeln!(out, "Wrote {} ({} kB)", text(&name), number(bytes.div_ceil(1000) as u64))
        })?;
        if open {
            open_in_browser(&path);
        }
        Ok(())
    }
}

fn page_of_run(
    profile: &Profile,
    evolution: Option<&Evolution>,
    flaky: Option<&Findings>,
    dir: &Path,
) -> anyhow::Result<Page> {
    let (mutation, outcomes) = (Mutation::load(dir)?, History::load(dir)?);
    let suite = Suite::read(profile);
    let run = Run {
        suite: &suite,
        advice: &patch::undismissed(profile, suite.advise(DEFAULT_THRESHOLD))?,
        failures: &explain::why(profile, dir, SUSPECTS),
        mutation: mutation.as_ref(),
        outcomes: outcomes.as_ref(),
    };
    Ok(Page::new(Some(run), evolution, flaky))
}

fn warn_of_sources(problems: &[SourceError]) {
    let (edited, others): (Vec<_>, Vec<_>) = problems.iter().partition(|error| matches!(error, SourceError::Edited(_)));
    warn_of_lacking(&edited, "run the tests again");
    warn_of_lacking(&others, "a run finds them in the build's source folders and jars");
}

/// One line however many files there are, since the page itself says what became of each.
fn warn_of_lacking(problems: &[&SourceError], next_step: &str) {
    match problems {
        [] => {}
        [only] => warn(format_args!("{only}, so the report lacks its text; {next_step}")),
        [first, ..] => {
            let files = count(problems.len(), "source file");
            warn(format_args!("the report lacks the text of {files} (first: {first}); {next_step}"));
        }
    }
}

/// The report is written either way, so a machine without a browser gets a warning.
fn open_in_browser(path: &Path) {
    if let Err(error) = std::path::absolute(path).and_then(open::that_detached) {
        warn(format_args!("cannot start a browser: {error}; open {} yourself", path.display()));
    }
}
