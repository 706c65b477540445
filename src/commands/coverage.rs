//! `coverage`: lines, branches and methods, by file.

use std::cmp::Reverse;
use std::io::{self, Write};

use suitescope_output::read as json;
use suitescope_profile::{Counter, Profile, Totals};

use crate::context::Context;
use crate::terminal::{FAINT, HEADING, NOTABLE, percent, summary, text};

/// Show line, branch and method coverage by file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope coverage --json | jq .lines")]
pub struct Coverage {}

impl Coverage {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let stored = context.profile()?;
        // The tests are by far the largest table, and are not needed.
        let profile = Profile { files: stored.files.all()?, methods: stored.methods.all()?, ..Profile::default() };
        let coverage = json::Coverage::of(&profile);
        Ok(context.answer(&coverage, |out| print(out, &coverage))?)
    }
}

fn print(out: &mut dyn Write, coverage: &json::Coverage) -> io::Result<()> {
    let mut files = Vec::from_iter(&coverage.files);
    files.sort_by_key(|file| Reverse((file.totals.lines.missed(), file.totals.branches.missed())));
    writeln!(
        out,
        "{FAINT}{:>17}  {:>17}  {:>17}  file, most missed lines first{FAINT:#}",
        "lines", "branches", "methods"
    )?;
    for file in files {
        let Totals { lines, branches, methods } = file.totals;
        writeln!(out, "{}  {}  {}  {}", cell(lines), cell(branches), cell(methods), text(file.file))?;
    }
    for method in &coverage.unmeasured {
        writeln!(out, "{NOTABLE}unmeasured{NOTABLE:#} {}: {}", text(method.method), method.reason)?;
    }
    writeln!(out, "{HEADING}Coverage{HEADING:#}: {}", summary::coverage(coverage.totals))
}

/// `3/4  75.0%`.
fn cell(counter: Counter) -> String {
    format!("{:>10} {:>6}", format!("{}/{}", counter.covered, counter.total), percent(counter))
}
