//! `show`: what one test did.

use std::io::{self, Write};
use std::time::Duration;

use suitescope_output::read::{MethodRow, Shown, TestRow};
use suitescope_output::text::line_ranges;
use suitescope_profile::{Test, TestRef};

use crate::context::Context;
use crate::terminal::{FAINT, HEADING, count, duration, number, outcome_style, test_rows, text};

/// Deeper frames are mostly the framework's.
const MAX_TRACE_LINES: usize = 12;

/// Show what a test, or a class of tests, did: its methods, calls, receivers and lines
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  suitescope show 'CartTest#totals'\n  suitescope show CartTest")]
pub struct Show {
    /// A test's id, or a unique ending of it; without `[n]`, its cases together. A class means all its tests
    test: String,
}

impl Show {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?;
        let (id, rows) = context.find_test_or_class(&profile, &self.test)?;
        let shown = Shown::of(&profile, TestRef::new(&id), &rows)?;
        let cases = rows.iter().map(|&row| profile.tests.get(row)).collect::<Result<Vec<_>, _>>()?;
        Ok(context.answer(&shown, |out| {
            print_outcome(out, &shown, &cases)?;
            print_work(out, &shown)
        })?)
    }
}

fn print_outcome(out: &mut dyn Write, shown: &Shown, cases: &[&Test]) -> io::Result<()> {
    let style = outcome_style(shown.outcome);
    let time = duration(Duration::from_nanos(cases.iter().map(|case| case.duration_ns).sum()));
    write!(out, "{HEADING}{}{HEADING:#}  {style}{}{style:#}, {time}", text(shown.id), shown.outcome.as_str())?;
    if shown.id.member().is_empty() {
        writeln!(out, ", {}\n", count(cases.len(), "test"))?;
        return cases.iter().try_for_each(|test| test_rows::write(out, &TestRow::of(test)));
    }
    if cases.len() > 1 {
        write!(out, ", {}", count(cases.len(), "case"))?;
    }
    writeln!(out)?;

    let mut worst_cases = cases.iter().filter(|case| case.outcome == shown.outcome);
    if let Some(failure) = worst_cases.find_map(|case| case.failure.as_ref()) {
        writeln!(out)?;
        for line in failure.stack_trace.lines().take(MAX_TRACE_LINES) {
            writeln!(out, "{}", text(line))?;
        }
    }
    Ok(())
}

fn print_work(out: &mut dyn Write, shown: &Shown) -> io::Result<()> {
    if shown.methods.is_empty() {
        return writeln!(out, "\nIt ran no program code.");
    }
    writeln!(out, "\n{FAINT}{:>13}  {:>16}  {:>9}  method{FAINT:#}", "calls", "before assertion", "receivers")?;
    for row in &shown.methods {
        let before = number(row.calls_before_assertion);
        writeln!(out, "{:>13}  {before:>16}  {:>9}  {}", number(row.calls), receivers(row), text(row.method))?;
    }
    writeln!(out)?;
    for (file, lines) in &shown.lines {
        let lines: Vec<u32> = lines.iter().copied().collect();
        writeln!(out, "{}: {}", text(file), line_ranges(&lines).join(", "))?;
    }
    Ok(())
}

/// With a `+` where counting stopped at the cap.
fn receivers(row: &MethodRow) -> String {
    match row.receivers {
        Some(receivers) if row.receivers_capped == Some(true) => number(receivers) + "+",
        Some(receivers) => number(receivers),
        None => "-".into(),
    }
}
