//! The command line: arguments in, terminal text out.

mod arguments;
mod commands;
mod context;
mod error;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// Reading classes and sources spends a fifth of its time in the system's allocator.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    commands::Cli::parse().run().unwrap_or_else(|failure| error::report(&failure))
}
