//! `merge`: joins the results of several machines.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use suitescope_output::mutate;
use suitescope_output::read::Summary;
use suitescope_pipeline::merge::Merged;

use super::mutate::{Listing, ScoreArgs};
use crate::arguments::GateArgs;
use crate::context::Context;
use crate::error::Usage;
use crate::terminal::summary;
use crate::terminal::warn;

const EXAMPLES: &str = "Examples:
  suitescope merge shard-1 shard-2 --fail-on regression --markdown summary.md
  suitescope merge mutants-1 mutants-2 --min-score 0.8
  suitescope merge unit-results integration-results";

/// Join the shards of `evolve` or `mutate`, or the parts of a test run that CI has split, into --dir
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Merge {
    /// The results folder of each part
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    gates: GateArgs,
    #[command(flatten)]
    score: ScoreArgs,
}

impl Merge {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let merged = Merged::of(&self.folders, || warn("waiting for another suitescope command to finish"))?;
        self.check_usage(&merged)?;
        merged.save(&context.results()?)?;
        warn_of_gaps(&merged);
        let Merged { profile, evolution, mutation, .. } = merged;
        let listing = |mutation| Listing { mutation, profile: profile.as_ref(), shows_all: self.gates.all };
        // Every shard of `mutate` records the same suite, of which its listing says enough.
        let preface = |out: &mut dyn Write| match &mutation {
            Some(mutation) => listing(mutation).write(out),
            None => profile.iter().try_for_each(|it| summary::write(out, it, &context.dir)),
        };
        let code = match (evolution, &mutation) {
            (Some(evolution), _) => self.gates.deliver(evolution, context, preface)?,
            (None, Some(mutation)) => context.answer(&mutate::json(mutation), preface).map(|()| ExitCode::SUCCESS)?,
            (None, None) => context.answer(&profile.as_ref().map(Summary::of), preface).map(|()| ExitCode::SUCCESS)?,
        };
        let score_code = mutation.as_ref().map_or(ExitCode::SUCCESS, |mutation| self.score.exit_code(mutation));
        Ok(if code == ExitCode::SUCCESS { score_code } else { code })
    }

    /// A gate with nothing to judge must not pass.
    fn check_usage(&self, merged: &Merged) -> Result<(), Usage> {
        if merged.evolution.is_none() && self.gates.needs_evolution() {
            return Err(Usage("--fail-on and --markdown need results of `evolve`, and these folders hold none".into()));
        }
        if merged.mutation.is_none() && self.score.min_score.is_some() {
            return Err(Usage("--min-score needs the shards of `mutate`, and these folders hold none".into()));
        }
        Ok(())
    }
}

fn warn_of_gaps(merged: &Merged) {
    if let Some(profile) = &merged.profile {
        summary::warn_of_gaps(&profile.run);
    }
    merged.evolution.iter().flat_map(|it| &it.pairs).filter_map(|pair| pair.error.as_ref()).for_each(warn);
    merged.mutation.iter().flat_map(|mutation| &mutation.notices).for_each(warn);
    if merged.has_unjoined_mutants {
        warn("the results of `mutate` in these folders are left out, as they were made without --shard");
    }
}
