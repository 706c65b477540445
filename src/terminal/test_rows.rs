//! A test as a row of a list.

use std::io::{self, Write};
use std::time::Duration;

use suitescope_output::read::TestRow;

use super::failures::one_line;
use super::style::{FAINT, duration, outcome_style, text};

pub fn write(out: &mut dyn Write, test: &TestRow) -> io::Result<()> {
    let (style, time) = (outcome_style(test.outcome), duration(Duration::from_secs_f64(test.duration_ms / 1e3)));
    write!(out, "{style}{:<10}{style:#} {time:>12}  {}", test.outcome.as_str(), text(test.id))?;
    if test.attempts > 1 {
        write!(out, "  (attempt {})", test.attempts)?;
    }
    writeln!(out)?;
    if let Some(failure) = &test.failure {
        writeln!(out, "{:25}{FAINT}{}{FAINT:#}", "", one_line(failure))?;
    }
    Ok(())
}
