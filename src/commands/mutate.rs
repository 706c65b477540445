//! `mutate`: changes the program in small ways, and shows which changes no test notices.

mod listing;
mod score;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use suitescope_mutants::{Operator, Scope, Shard};
use suitescope_os::interrupt;
use suitescope_pipeline::evolve::Share;
use suitescope_pipeline::mutate::{self, Options};

use crate::arguments::RunOptions;
use crate::context::Context;
use crate::terminal::{mutate_progress, run_progress, summary, warn};
pub use listing::Listing;
pub use score::ScoreArgs;

const EXAMPLES: &str = "Examples:
  suitescope mutate                        the Maven or Gradle project in this folder
  suitescope mutate --since origin/main    only what this branch changed
  suitescope mutate --matrix               every test that kills each mutant
  suitescope mutate --min-score 0.8        as a gate";

/// Change the program in small ways, and show which changes no test notices
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Mutate {
    /// A project's folder, a git revision, mvn:GROUP:ARTIFACT:VERSION or a .toml file [default: this folder]
    version: Option<String>,
    /// Only the mutants on lines that differ from the merge base with REV, and those that a changed or deleted test reached
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Find every test that kills each mutant, rather than the first
    #[arg(long)]
    matrix: bool,
    /// Only this kind of mutant; repeatable
    #[arg(long, value_name = "NAME", value_parser = operator_parser())]
    operator: Vec<Operator>,
    /// The most JVMs at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Only part I of N of the mutants; `merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Share>,
    #[command(flatten)]
    score: ScoreArgs,
    /// List every survivor, and the mutants that no test reaches
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    options: RunOptions,
}

fn operator_parser() -> impl TypedValueParser<Value = Operator> {
    PossibleValuesParser::new(Operator::ALL.map(Operator::as_str)).try_map(|word| word.parse::<Operator>())
}

impl Mutate {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let prepared = self.options.prepare(self.version.as_deref().unwrap_or("."), context)?;
        interrupt::install();
        // The recording's spinner gives way to the bar.
        let (spinner, bar) = (Mutex::new(None), mutate_progress::Display::new());
        let spinner_now = || spinner.lock().unwrap_or_else(PoisonError::into_inner);
        let on_event = |event| spinner_now().get_or_insert_with(run_progress::Display::new).show(event);
        let options = Options {
            scope: self.scope(),
            is_matrix: self.matrix,
            jobs: self.jobs.map(NonZeroUsize::get),
            on_progress: &|progress| {
                spinner_now().take();
                bar.show(progress);
            },
        };
        let outcome = mutate::mutate(&options, &prepared.request(&on_event), &prepared.tools());
        drop((spinner_now().take(), bar));
        if let (Err(_), Some(code)) = (&outcome, interrupt::exit_code()) {
            warn("interrupted; the finished mutants are kept, and the same command goes on from there");
            return Ok(code.into());
        }
        let (mutation, profile) = outcome?;
        summary::warn_of_gaps(&profile.run);
        mutation.notices.iter().for_each(warn);
        let listing = Listing { mutation: &mutation, profile: Some(&profile), shows_all: self.all };
        context.answer(&suitescope_output::mutate::json(&mutation), |out| listing.write(out))?;
        Ok(self.score.exit_code(&mutation))
    }

    fn scope(&self) -> Scope {
        Scope {
            operators: BTreeSet::from_iter(self.operator.iter().copied()).into_iter().collect(),
            since: self.since.clone(),
            shard: self.shard.map(|Share { index, count }| Shard { index, count }),
        }
    }
}
