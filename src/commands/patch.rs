//! `patch`.

use std::process::ExitCode;

use crate::context::Context;

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Patch {}

impl Patch {
    pub fn run(self, _: &Context) -> anyhow::Result<ExitCode> {
        anyhow::bail!("`patch` is not built yet")
    }
}
