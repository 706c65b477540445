//! `tests`: every recorded test, with its outcome.

use std::io::{self, Write};

use suitescope_output::read::{self as json, TestRow};
use suitescope_profile::Test;

use crate::context::Context;
use crate::terminal::summary::{one_line, tally};
use crate::terminal::{FAINT, HEADING, count, outcome_style, text};

/// List the recorded tests, with their outcomes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope tests --failed")]
pub struct Tests {
    /// List only the tests that failed or did not finish
    #[arg(long)]
    failed: bool,
}

impl Tests {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?;
        let all = profile.tests.all()?;
        let listed = all.iter().filter(|test| !self.failed || test.outcome.is_failure());
        let answer = json::Tests { tests: listed.map(TestRow::of).collect(), not_run: &profile.run.not_run };
        Ok(context.answer(&answer, |out| print(out, &answer, &all))?)
    }
}

/// The last line counts `all`, whichever of them are listed.
fn print(out: &mut dyn Write, listed: &json::Tests, all: &[Test]) -> io::Result<()> {
    for test in &listed.tests {
        print_row(out, test)?;
    }
    for class in listed.not_run {
        writeln!(out, "{FAINT}{:<24}{FAINT:#} {}", "not run", text(class))?;
    }
    writeln!(out, "{HEADING}{}{HEADING:#}: {}", count(all.len(), "test"), tally(all.iter().map(|test| test.outcome)))
}

fn print_row(out: &mut dyn Write, test: &TestRow) -> io::Result<()> {
    let style = outcome_style(test.outcome);
    write!(out, "{style}{:<10}{style:#} {:>9.1} ms  {}", test.outcome.as_str(), test.duration_ms, text(test.id))?;
    if test.attempts > 1 {
        write!(out, "  (attempt {})", test.attempts)?;
    }
    writeln!(out)?;
    if let Some(failure) = &test.failure {
        writeln!(out, "{:25}{FAINT}{}{FAINT:#}", "", one_line(failure))?;
    }
    Ok(())
}
