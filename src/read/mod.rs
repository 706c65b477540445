//! Commands that read a profile, and keep the results folder.

mod coverage;
mod covering;
mod folder;
mod show;
pub mod summary;
mod tests;

use std::process::ExitCode;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the recorded tests, with their outcomes
    #[command(after_help = "Example:\n  suitescope tests --failed")]
    Tests(tests::Args),
    /// Show what one test did: its methods, calls, receivers and lines
    #[command(after_help = "Example:\n  suitescope show 'CartTest#totals'")]
    Show(show::Args),
    /// Show line, branch and method coverage by file
    #[command(after_help = "Example:\n  suitescope coverage --json | jq .lines")]
    Coverage,
    /// List the tests that ran a line or a method
    #[command(after_help = "Examples:\n  suitescope covering Cart.java:12\n  suitescope covering 'Cart#add'")]
    Covering(covering::Args),
    /// Print the path of the agent's library, for `java -agentpath:`
    #[command(after_help = "Example:\n  java \"-agentpath:$(suitescope agent-path)=dir=.suitescope\" ...")]
    AgentPath,
    /// Turn the agent's recordings into a profile; other commands do this when needed
    #[command(after_help = "Example:\n  suitescope collect --dir target/suitescope")]
    Collect {
        /// Read the recordings anew, although the profile has them all
        #[arg(long)]
        again: bool,
    },
    /// Remove what suitescope wrote in the results folder, and nothing else
    #[command(after_help = "Example:\n  suitescope clean")]
    Clean,
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        match self {
            Self::Tests(args) => tests::run(&args, context),
            Self::Show(args) => show::run(&args, context),
            Self::Coverage => coverage::run(context),
            Self::Covering(args) => covering::run(&args, context),
            Self::AgentPath => folder::agent_path(context),
            Self::Collect { again } => folder::collect(again, context),
            Self::Clean => folder::clean(context),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}
