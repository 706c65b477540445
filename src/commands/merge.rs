//! `merge`: joins the results of several machines.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use suitescope_output::read::Summary;
use suitescope_pipeline::merge::Merged;

use crate::arguments::GateArgs;
use crate::context::Context;
use crate::error::Usage;
use crate::terminal::summary;
use crate::terminal::warn;

const EXAMPLES: &str = "Examples:
  suitescope merge shard-1 shard-2 --fail-on regression --markdown summary.md
  suitescope merge unit-results integration-results";

/// Join the shards of `evolve`, or the parts of a test run that CI has split, into --dir
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Merge {
    /// The results folder of each part
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    gates: GateArgs,
}

impl Merge {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let merged = Merged::of(&self.folders, || warn("waiting for another suitescope command to finish"))?;
        if merged.evolution.is_none() && self.gates.needs_evolution() {
            bail!(Usage(
                "--fail-on and --markdown need results of `evolve`, and these folders hold only test runs".into()
            ));
        }
        merged.save(&context.results()?)?;
        let Merged { profile, evolution } = merged;
        if let Some(profile) = &profile {
            summary::warn_of_gaps(&profile.run);
        }
        let run_summary = |out: &mut dyn Write| profile.iter().try_for_each(|it| summary::write(out, it, &context.dir));
        match evolution {
            Some(evolution) => {
                evolution.pairs.iter().filter_map(|pair| pair.error.as_ref()).for_each(warn);
                self.gates.deliver(evolution, context, run_summary)
            }
            None => Ok(context.answer(&profile.as_ref().map(Summary::of), run_summary).map(|()| ExitCode::SUCCESS)?),
        }
    }
}
