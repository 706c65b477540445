//! `similar`: a test's nearest neighbours.

use std::io::{self, Write};

use suitescope_output::compare as json;
use suitescope_profile::TestRef;

use crate::context::Context;
use crate::terminal::{FAINT, HEADING, quoted, share, text};

/// List the tests that run most like one test
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope similar CartTest#totals --limit 5")]
pub struct Similar {
    /// A test's id, or a unique ending of it
    test: String,
    /// How many tests to list
    #[arg(long, default_value_t = 10, value_name = "N")]
    limit: usize,
}

impl Similar {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let file = context.profile()?;
        let (id, rows) = context.find_test(&file, &self.test)?;
        let found = suitescope_surgeon::similar(&file, &rows, self.limit)?;
        let methods = file.calls_of(&rows)?.len();
        let similar = json::Similar::new(&file, TestRef::new(&id), &found)?;
        Ok(context.answer(&similar, |out| print(out, &similar, methods))?)
    }
}

/// `methods` is how many the test itself ran.
fn print(out: &mut dyn Write, similar: &json::Similar, methods: usize) -> io::Result<()> {
    let test = text(similar.test);
    let Some(nearest) = similar.neighbours.first() else {
        return match methods {
            0 => writeln!(out, "{test} ran no program code, so no test runs like it."),
            _ => writeln!(out, "No test to list beside {test}."),
        };
    };
    writeln!(
        out,
        "{HEADING}Tests that run like {test}{HEADING:#}\n\n{FAINT}similarity  shared methods  test{FAINT:#}"
    )?;
    for neighbour in &similar.neighbours {
        let shared = format!("{} of {methods}", neighbour.shared_methods);
        writeln!(out, "{:>10}  {shared:>14}  {}", share(neighbour.similarity), text(neighbour.id))?;
    }
    writeln!(out, "\n{FAINT}See how: suitescope compare {} {}{FAINT:#}", quoted(&test), quoted(&text(nearest.id)))
}
