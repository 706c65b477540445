//! `coverage`: lines, branches and methods, by file.

use std::cmp::Reverse;

use suitescope_output::read::Coverage;
use suitescope_profile::{Counter, Profile};

use super::summary;
use crate::context::Context;
use crate::terminal::{FAINT, HEADING, NOTABLE, percent, text};

pub fn run(context: &Context) -> anyhow::Result<()> {
    let stored = context.profile()?;
    let profile = Profile { files: stored.files.all()?, methods: stored.methods.all()?, ..Profile::default() };
    let coverage = Coverage::of(&profile);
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
