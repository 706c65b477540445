//! Commands that write for other tools.

use std::process::ExitCode;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> anyhow::Result<ExitCode> {
        match self {}
    }
}
