//! The command line: arguments in, terminal text out.

mod compare;
mod context;
mod error;
mod evolve;
mod export;
mod read;
mod report;
mod run;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::context::Context;

/// A profiler for JVM test suites: what each test does, what each change did to the suite, and which tests to merge,
/// move or drop.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  suitescope run -- mvn test")]
struct Cli {
    /// The results folder
    #[arg(long, global = true, env = "SUITESCOPE_DIR", default_value = ".suitescope", help_heading = "Every command")]
    dir: PathBuf,
    /// Print one JSON object on stdout, and nothing else there
    #[arg(long, global = true, help_heading = "Every command")]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Run(run::Command),
    #[command(flatten)]
    Read(read::Command),
    #[command(flatten)]
    Evolve(evolve::Command),
    #[command(flatten)]
    Compare(compare::Command),
    #[command(flatten)]
    Report(report::Command),
    #[command(flatten)]
    Export(export::Command),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let context = Context::new(cli.dir, cli.json);
    let result = match cli.command {
        Command::Run(command) => command.run(&context),
        Command::Read(command) => command.run(&context),
        Command::Evolve(command) => command.run(&context),
        Command::Compare(command) => command.run(&context),
        Command::Report(command) => command.run(&context),
        Command::Export(command) => command.run(&context),
    };
    result.unwrap_or_else(|failure| error::report(&failure))
}
