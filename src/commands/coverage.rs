//! `coverage`: lines, branches and methods, by file.

use std::cmp::Reverse;

use suitescope_output::read as json;
use suitescope_profile::{Counter, Profile};

use crate::context::Context;
use crate::terminal::summary;
use crate::terminal::{FAINT, HEADING, NOTABLE, percent, text};

/// Show line, branch and method coverage by file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope coverage --json | jq .lines")]
pub struct Coverage {}

impl Coverage {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let stored = context.profile()?;
        let profile = Profile { files: stored.files.all()?, methods: stored.methods.all()?, ..Profile::default() };
        let coverage = json::Coverage::of(&profile);
        Ok(context.answer(&coverage, |out| {
            let mut files: Vec<_> = coverage.files.iter().collect();
            files.sort_by_key(|file| Reverse((file.totals.lines.missed(), file.totals.branches.missed())));
            writeln!(
                out,
                "{FAINT}{:>17}  {:>17}  {:>17}  file, most missed lines first{FAINT:#}",
                "lines", "branches", "methods"
            )?;
            for file in files {
                let cell = |counter: Counter| {
                    format!("{:>10} {:>6}", format!("{}/{}", counter.covered, counter.total), percent(counter))
                };
                writeln!(
                    out,
                    "{}  {}",
                    [file.totals.lines, file.totals.branches, file.totals.methods].map(cell).join("  "),
                    text(file.file)
                )?;
            }
            for method in &coverage.unmeasured {
                writeln!(out, "{NOTABLE}unmeasured{NOTABLE:#} {}: {}", text(method.method), method.reason)?;
            }
            writeln!(out, "{HEADING}Coverage{HEADING:#}: {}", summary::coverage(coverage.totals))
        })?)
    }
}
