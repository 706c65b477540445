//! The list of commands. Each has a file of its own name, with its arguments, its help and its text.

mod advise;
mod agent_path;
mod clean;
mod clones;
mod collect;
mod compare;
mod completions;
mod coverage;
mod covering;
mod evolve;
mod export;
mod flaky;
mod impacted;
mod merge;
mod minimize;
mod mutate;
mod patch;
mod prepare_agent;
mod replay;
mod report;
mod run;
mod show;
mod similar;
mod split;
mod tests;
mod time;
mod why;

use std::path::PathBuf;
use std::process::{ExitCode, Termination};

use clap::{CommandFactory, Parser, Subcommand};

use crate::context::Context;
use crate::terminal::help;

/// A profiler for JVM test suites
#[derive(Parser)]
#[command(version, help_template = help::template(), after_help = "Example:\n  suitescope run && suitescope time")]
pub struct Cli {
    /// The results folder
    #[arg(long, global = true, env = "SUITESCOPE_DIR", default_value = ".suitescope", help_heading = "Every command")]
    dir: PathBuf,
    /// Print one JSON object on stdout, and nothing else there
    #[arg(long, global = true, help_heading = "Every command")]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

/// `--help` lists them by [`help::QUESTIONS`].
#[derive(Subcommand)]
enum Command {
    Run(Box<run::Run>),
    Tests(tests::Tests),
    Show(show::Show),
    Coverage(coverage::Coverage),
    Covering(covering::Covering),
    AgentPath(agent_path::AgentPath),
    PrepareAgent(prepare_agent::PrepareAgent),
    Collect(collect::Collect),
    Clean(clean::Clean),
    Evolve(Box<evolve::Evolve>),
    Impacted(Box<impacted::Impacted>),
    Merge(Box<merge::Merge>),
    Similar(similar::Similar),
    Compare(compare::Compare),
    Clones(clones::Clones),
    Advise(advise::Advise),
    Minimize(minimize::Minimize),
    Mutate(Box<mutate::Mutate>),
    Patch(Box<patch::Patch>),
    Flaky(Box<flaky::Flaky>),
    Replay(Box<replay::Replay>),
    Why(Box<why::Why>),
    Time(Box<time::Time>),
    Split(Box<split::Split>),
    Report(report::Report),
    Export(export::Export),
    Completions(completions::Completions),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let context = &Context::new(self.dir, self.json);
        Ok(match self.command {
            Command::Run(command) => command.run(context)?,
            Command::Tests(command) => command.run(context)?.report(),
            Command::Show(command) => command.run(context)?.report(),
            Command::Coverage(command) => command.run(context)?,
            Command::Covering(command) => command.run(context)?.report(),
            Command::AgentPath(command) => command.run(context)?.report(),
            Command::PrepareAgent(command) => command.run(context)?.report(),
            Command::Collect(command) => command.run(context)?.report(),
            Command::Clean(command) => command.run(context)?.report(),
            Command::Evolve(command) => command.run(context)?,
            Command::Impacted(command) => command.run(context)?,
            Command::Merge(command) => command.run(context)?,
            Command::Similar(command) => command.run(context)?.report(),
            Command::Compare(command) => command.run(context)?.report(),
            Command::Clones(command) => command.run(context)?.report(),
            Command::Advise(command) => command.run(context)?.report(),
            Command::Minimize(command) => command.run(context)?.report(),
            Command::Mutate(command) => command.run(context)?,
            Command::Patch(command) => command.run(context)?,
            Command::Flaky(command) => command.run(context)?,
            Command::Replay(command) => command.run(context)?,
            Command::Why(command) => command.run(context)?,
            Command::Time(command) => command.run(context)?,
            Command::Split(command) => command.run(context)?,
            Command::Report(command) => command.run(context)?.report(),
            Command::Export(command) => command.run(context)?.report(),
            Command::Completions(command) => command.run(context, Self::command())?.report(),
        })
    }
}

#[cfg(test)]
mod help_tests {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    use crate::terminal::help;

    #[test]
    fn the_help_lists_every_command_and_no_other() {
        let mut cli = crate::commands::Cli::command();
        cli.build();
        let listed = help::QUESTIONS.iter().flat_map(|question| question.commands).map(|&(name, _)| name);
        assert_eq!(BTreeSet::from_iter(listed), cli.get_subcommands().map(clap::Command::get_name).collect());
    }
}
