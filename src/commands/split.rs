//! `split`.

use std::process::ExitCode;

use crate::context::Context;

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Split {}

impl Split {
    pub fn run(self, _: &Context) -> anyhow::Result<ExitCode> {
        anyhow::bail!("`split` is not built yet")
    }
}
