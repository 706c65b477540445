//! Commands that write for other programs.

mod completions;
mod formats;
mod selection;

use std::process::ExitCode;

pub use selection::SelectionFormat;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    Export(formats::Export),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        match self {
            Self::Export(command) => command.run(context),
            Self::Completions(command) => command.run(context),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}
