//! Commands that compare tests.

mod advise;
mod blueprint;
mod clones;
mod minimize;
mod similar;
mod sources;

use std::process::ExitCode;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    Similar(similar::Similar),
    Compare(blueprint::Compare),
    Clones(clones::Clones),
    Advise(advise::Advise),
    Minimize(minimize::Minimize),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        match self {
            Self::Similar(command) => command.run(context),
            Self::Compare(command) => command.run(context),
            Self::Clones(command) => command.run(context),
            Self::Advise(command) => command.run(context),
            Self::Minimize(command) => command.run(context),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Rounded down, so that 1.000 means exactly 1.
fn share(value: f64) -> String {
    format!("{:.3}", (value * 1000.0 + 1e-6).floor() / 1000.0)
}
