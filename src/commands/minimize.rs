//! `minimize`: a few tests with all the coverage.

use std::io::{self, Write};

use suitescope_output::compare::Minimized;
use suitescope_profile::{Profile, TestRef};
use suitescope_selection::{Kept, Minimal};

use crate::arguments::SelectionFormat;
use crate::context::Context;
use crate::terminal::{FAINT, HEADING, NOTABLE, count, number, say, text};

const CAVEAT: &str = "Equal coverage does not mean equal power to find faults: the other tests may check other values. \
                      Run them less often rather than delete them.";
/// Without `--all`, so many of the tests to keep are listed.
const SHOWN: usize = 20;

/// Pick a small set of tests with all the lines and branches that the passing tests cover
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  suitescope minimize --format surefire > quick.txt && mvn test -Dsurefire.includesFile=quick.txt"
)]
pub struct Minimize {
    /// List every test that is kept, and every test that is not
    #[arg(long)]
    all: bool,
    /// Print a file that makes the build run just the tests to keep
    #[arg(long, conflicts_with_all = ["all", "json"])]
    format: Option<SelectionFormat>,
}

impl Minimize {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?.load()?;
        let minimal = suitescope_selection::minimize(&profile);
        // The text for people ends in it. Where stdout is for a program, it goes to stderr.
        if context.json || self.format.is_some() {
            say(CAVEAT);
        }
        let lists = Minimized::new(&minimal);
        Ok(context.answer(&lists, |out| match self.format {
            Some(format) => {
                let file = format.render(&profile.run.build, &profile.classes, lists.keep.iter().map(|id| id.as_str()));
                out.write_all(file.as_bytes())
            }
            None => self.print(out, &profile, &minimal),
        })?)
    }

    fn print(&self, out: &mut dyn Write, profile: &Profile, minimal: &Minimal) -> io::Result<()> {
        print_headline(out, profile, minimal)?;
        self.print_covering(out, &minimal.covering)?;
        self.print_list(out, "Also kept, since they did not pass or their coverage says nothing", &minimal.unjudged)?;
        self.print_list(out, "Adding no line and no branch", &minimal.dropped)?;
        if !self.all {
            writeln!(out, "\n{FAINT}--all lists every test.{FAINT:#}")?;
        }
        writeln!(out, "\n{NOTABLE}{CAVEAT}{NOTABLE:#}")
    }

    fn print_covering(&self, out: &mut dyn Write, covering: &[Kept]) -> io::Result<()> {
        if covering.is_empty() {
            return Ok(());
        }
        writeln!(out, "\n{FAINT}new lines  new branches  test{FAINT:#}")?;
        let shown = if self.all { covering.len() } else { covering.len().min(SHOWN) };
        for test in &covering[..shown] {
            writeln!(out, "{:>9}  {:>12}  {}", number(test.lines as u64), number(test.branches as u64), text(test.id))?;
        }
        if shown < covering.len() {
            writeln!(out, "{:25}{FAINT}and {} more{FAINT:#}", "", number((covering.len() - shown) as u64))?;
        }
        Ok(())
    }

    fn print_list(&self, out: &mut dyn Write, title: &str, tests: &[&TestRef]) -> io::Result<()> {
        if !tests.is_empty() {
            writeln!(out, "\n{title}: {}", count(tests.len(), "test"))?;
        }
        if self.all {
            for test in tests {
                writeln!(out, "  {}", text(test))?;
            }
        }
        Ok(())
    }
}

fn print_headline(out: &mut dyn Write, profile: &Profile, minimal: &Minimal) -> io::Result<()> {
    let kept = minimal.covering.len() + minimal.unjudged.len();
    let all_ns: u64 = profile.tests.iter().map(|test| test.duration_ns).sum();
    writeln!(
        out,
        "{HEADING}Keep {} of {}{HEADING:#}, for all the lines and branches that the passing tests cover. \
         They took {:.1} s of {:.1} s.",
        number(kept as u64),
        count(kept + minimal.dropped.len(), "test"),
        (all_ns - minimal.dropped_duration_ns) as f64 / 1e9,
        all_ns as f64 / 1e9,
    )
}
