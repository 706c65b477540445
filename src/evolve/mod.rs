//! Commands that compare versions.

mod history;
mod impacted;
mod merge;
mod progress;
mod text;
mod verdict;

use std::process::ExitCode;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    Evolve(Box<history::Evolve>),
    Impacted(Box<impacted::Impacted>),
    Merge(Box<merge::Merge>),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        match self {
            Self::Evolve(command) => command.run(context),
            Self::Impacted(command) => command.run(context),
            Self::Merge(command) => command.run(context),
        }
    }
}
