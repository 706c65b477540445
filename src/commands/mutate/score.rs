//! `--min-score`, the gate on the share of mutants that the tests detect.

use std::process::ExitCode;

use suitescope_mutants::Mutation;

use crate::arguments::parse_share;
use crate::error::FINDING;
use crate::terminal::{say, share};

#[derive(clap::Args)]
pub struct ScoreArgs {
    /// Exit with 3 if a smaller share of the mutants is killed or timed out, such as 0.8
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    pub min_score: Option<f64>,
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
