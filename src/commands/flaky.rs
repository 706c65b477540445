//! `flaky`.

use std::process::ExitCode;

use crate::context::Context;

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Flaky {}

impl Flaky {
    pub fn run(self, _: &Context) -> anyhow::Result<ExitCode> {
        anyhow::bail!("`flaky` is not built yet")
    }
}
