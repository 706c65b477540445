//! `tests`: every recorded test, with its outcome.

use suitescope_output::read::{self as json, TestRow};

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
        Ok(context.answer(&answer, |out| {
            for test in &answer.tests {
                let style = outcome_style(test.outcome);
                let attempts = if test.attempts > 1 { format!("  (attempt {})", test.attempts) } else { String::new() };
                writeln!(
                    out,
                    "{style}{:<10}{style:#} {:>9.1} ms  {}{attempts}",
                    test.outcome.as_str(),
                    test.duration_ms,
                    text(test.id)
                )?;
                test.failure
                    .iter()
                    .try_for_each(|failure| writeln!(out, "{:25}{FAINT}{}{FAINT:#}", "", one_line(failure)))?;
            }
            answer
                .not_run
                .iter()
                .try_for_each(|class| writeln!(out, "{FAINT}{:<24}{FAINT:#} {}", "not run", text(class)))?;
            writeln!(
                out,
                "{HEADING}{}{HEADING:#}: {}",
                count(all.len(), "test"),
                tally(all.iter().map(|test| test.outcome))
            )
        })?)
    }
}
