//! Commands that run tests.

mod answer;
mod command;
mod progress;
mod version_args;

use std::process::ExitCode;

use crate::context::Context;
pub use version_args::VersionArgs;

#[derive(clap::Subcommand)]
pub enum Command {
    Run(Box<command::Run>),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        match self {
            Self::Run(command) => command.run(context),
        }
    }
}
