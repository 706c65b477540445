//! `--min-score`, the gate on the share of mutants that the tests detect.

use std::process::ExitCode;

use suitescope_mutants::Mutation;

use crate::error::FINDING;
use crate::terminal::{say, share};

#[derive(clap::Args)]
pub struct ScoreArgs {
    /// Exit with 3 if a smaller share of the mutants is killed or timed out, such as 0.8
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    pub min_score: Option<f64>,
}

fn parse_share(typed: &str) -> Result<f64, &'static str> {
    typed.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a share from 0 to 1, such as 0.8")
}

impl ScoreArgs {
    /// With no mutant there is no score to fall short.
    pub fn exit_code(&self, mutation: &Mutation) -> ExitCode {
        match self.min_score.zip(mutation.counts().score()) {
            Some((least, score)) if score < least => {
                say(format_args!("the score of {} is below --min-score {least}", share(score)));
                FINDING.into()
            }
            _ => ExitCode::SUCCESS,
        }
    }
}
