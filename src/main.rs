//! The command line: arguments in, terminal text out.

mod arguments;
mod commands;
mod context;
mod error;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    commands::Cli::parse().run().unwrap_or_else(|failure| error::report(&failure))
}
