//! `suitescope completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::context::Context;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  suitescope completions bash > ~/.local/share/bash-completion/completions/suitescope"
)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        // The generator panics when it cannot write, so it is not given stdout.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "suitescope", &mut script);
        let json = serde_json::json!({"shell": self.shell.to_string(), "script": String::from_utf8_lossy(&script)});
        Ok(context.answer(&json, |out| out.write_all(&script))?)
    }
}
