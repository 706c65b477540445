//! `mutate`.

use std::process::ExitCode;

use crate::context::Context;

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Mutate {}

impl Mutate {
    pub fn run(self, _: &Context) -> anyhow::Result<ExitCode> {
        anyhow::bail!("`mutate` is not built yet")
    }
}
