//! `show`: what one test did.

use std::collections::BTreeSet;

use suitescope_output::read::Shown;

use crate::context::Context;
use crate::terminal::{FAINT, HEADING, count, number, outcome_style, text};

/// Deeper frames are mostly the framework's.
const MAX_TRACE_LINES: usize = 12;

/// Show what one test did: its methods, calls, receivers and lines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope show 'CartTest#totals'")]
pub struct Show {
    /// A test's id, or a unique ending of it; without `[n]`, its cases together
    test: String,
}

impl Show {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?;
        let (id, rows) = context.find_test(&profile, &self.test)?;
        let shown = Shown::of(&profile, id, &rows)?;
        let tests = rows.iter().map(|&row| profile.tests.get(row)).collect::<Result<Vec<_>, _>>()?;
        Ok(context.answer(&shown, |out| {
            let style = outcome_style(shown.outcome);
            let milliseconds = tests.iter().map(|test| test.duration_ns as f64 / 1e6).sum::<f64>();
            let cases = if tests.len() > 1 { format!(", {}", count(tests.len(), "case")) } else { String::new() };
            writeln!(
                out,
                "{HEADING}{}{HEADING:#}  {style}{}{style:#}, {milliseconds:.1} ms{cases}",
                text(&shown.id),
                shown.outcome.as_str()
            )?;
            if let Some(failure) =
                tests.iter().filter(|test| test.outcome == shown.outcome).find_map(|test| test.failure.as_ref())
            {
                writeln!(out)?;
                failure
                    .stack_trace
                    .lines()
                    .take(MAX_TRACE_LINES)
                    .try_for_each(|line| writeln!(out, "{}", text(line)))?;
            }
            if shown.methods.is_empty() {
                return writeln!(out, "\nIt ran no program code.");
            }
            writeln!(out, "\n{FAINT}{:>13}  {:>16}  {:>9}  method{FAINT:#}", "calls", "before assertion", "receivers")?;
            for row in &shown.methods {
                let more = if row.receivers_capped == Some(true) { "+" } else { "" };
                let receivers = row.receivers.map_or("-".into(), |receivers| number(receivers) + more);
                writeln!(
                    out,
                    "{:>13}  {:>16}  {receivers:>9}  {}",
                    number(row.calls),
                    number(row.calls_before_assertion),
                    text(row.method)
                )?;
            }
            writeln!(out)?;
            shown.lines.iter().try_for_each(|(file, lines)| writeln!(out, "{}: {}", text(file), ranges(lines)))
        })?)
    }
}

/// `3-5, 9`.
fn ranges(lines: &BTreeSet<u32>) -> String {
    let lines: Vec<u32> = lines.iter().copied().collect();
    let range =
        |run: &[u32]| if run.len() == 1 { run[0].to_string() } else { format!("{}-{}", run[0], run[run.len() - 1]) };
    lines.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}
