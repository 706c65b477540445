//! `completions`: a script with which a shell completes our commands and options.

use clap_complete::Shell;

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
    /// `whole` describes the command line of which this command is a part.
    pub fn run(self, context: &Context, mut whole: clap::Command) -> anyhow::Result<()> {
        // The generator panics when it cannot write, so it is not given stdout.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut whole, "suitescope", &mut script);
        let json = serde_json::json!({"shell": self.shell.to_string(), "script": String::from_utf8_lossy(&script)});
        Ok(context.answer(&json, |out| out.write_all(&script))?)
    }
}
