//! `coverage`: lines, branches and methods, by file.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::process::ExitCode;

use suitescope_explain::ChangedCoverage;
use suitescope_output::read as json;
use suitescope_output::text::line_ranges;
use suitescope_pipeline::explain::coverage_since;
use suitescope_profile::{Counter, Profile, Totals};

use crate::arguments::parse_share;
use crate::context::Context;
use crate::error::FINDING;
use crate::terminal::{BAD, FAINT, HEADING, NOTABLE, count, percent, say, sources, summary, text, warn};

const EXAMPLES: &str = "Examples:
  suitescope coverage --json | jq .lines
  suitescope coverage --since origin/main --min 0.8";

/// Show line, branch and method coverage by file, or that of the lines that a branch changed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Coverage {
    /// Count only the lines that differ from the merge base with REV, uncommitted and untracked ones included
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Exit with 3 if a smaller share of the lines is covered: 0.8, or 80%
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    min: Option<f64>,
}

impl Coverage {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let stored = context.profile()?;
        // The tests are by far the largest table, and are not needed.
        let mut profile = Profile { files: stored.files.all()?, methods: stored.methods.all()?, ..Profile::default() };
        let Some(revision) = &self.since else {
            let coverage = json::Coverage::of(&profile);
            let printed = context.answer(&coverage, |out| print(out, &coverage));
            return self.judge(&coverage, printed);
        };
        (profile.classes, profile.run) = (stored.classes.all()?, stored.run);
        let changed = coverage_since(&profile, revision)?;
        let coverage = json::Coverage::of_changes(&changed);
        let printed = context.answer(&coverage, |out| print_changed(out, &coverage, &changed, revision));
        self.judge(&coverage, printed)
    }

    /// A missed minimum shows in the exit code, whether or not anybody read the answer.
    fn judge(&self, coverage: &json::Coverage, printed: io::Result<()>) -> anyhow::Result<ExitCode> {
        let lines = coverage.totals.lines;
        if self.min.is_some() && !coverage.unmeasured.is_empty() {
            warn(format_args!("--min cannot judge {}", count(coverage.unmeasured.len(), "unmeasured method")));
        }
        if let Some(min) = self.min.filter(|&min| is_below(lines, min)) {
            let wanted = (min * 1e6).round() / 1e4;
            say(format_args!(
                "{BAD}failed:{BAD:#} {} of the lines are covered, and --min asks for {wanted}%",
                percent(lines)
            ));
            return Ok(FINDING.into());
        }
        printed?;
        Ok(ExitCode::SUCCESS)
    }
}

/// With no line there is nothing to miss.
fn is_below(lines: Counter, min: f64) -> bool {
    lines.total > 0 && (lines.covered as f64 / lines.total as f64) < min - 1e-12
}

fn print_changed(out: &mut dyn Write, all: &json::Coverage, changed: &ChangedCoverage, since: &str) -> io::Result<()> {
    if all.files.is_empty() && all.unmeasured.is_empty() {
        return writeln!(out, "No line of the program's code has changed since {}.", text(since));
    }
    print(out, all)?;
    let lists = [("Changed lines that no test ran", false), ("Changed lines with a branch that no test took", true)];
    for (title, is_partly) in lists {
        let mut title = Some(title);
        for file in &changed.files {
            let lines = if is_partly { &file.partly_covered_lines } else { &file.missed_lines };
            if !lines.is_empty() {
                title.take().map_or(Ok(()), |title| writeln!(out, "\n{title}:"))?;
                writeln!(out, "  {}:{}", text(&sources::path(file.file)), line_ranges(lines).join(", "))?;
            }
        }
    }
    Ok(())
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
