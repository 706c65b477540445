//! `why`.

use std::process::ExitCode;

use crate::context::Context;

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Why {}

impl Why {
    pub fn run(self, _: &Context) -> anyhow::Result<ExitCode> {
        anyhow::bail!("`why` is not built yet")
    }
}
