//! `suitescope minimize`.

use std::io::{self, Write};

use suitescope_output::compare::Minimized;
use suitescope_profile::Profile;
use suitescope_selection::Minimal;

use crate::arguments::SelectionFormat;
use crate::context::Context;
use crate::terminal::{FAINT, HEADING, NOTABLE, count, number, say, text};

const CAVEAT: &str = "Equal coverage does not mean equal power to find faults: the other tests may check other values. \
                      Run them less often rather than delete them.";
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
        if context.json || self.format.is_some() {
            say(CAVEAT);
        }
        let lists = Minimized::new(&minimal);
        Ok(context.answer(&lists, |out| match self.format {
            Some(format) => out
                .write_all(format.render(&profile.run.build, &profile.classes, lists.keep.iter().copied()).as_bytes()),
            None => self.print(out, &profile, &minimal),
        })?)
    }

    fn print(&self, out: &mut dyn Write, profile: &Profile, minimal: &Minimal) -> io::Result<()> {
        let Minimal { covering, unjudged, dropped, dropped_duration_ns } = minimal;
        let kept = covering.len() + unjudged.len();
        let all_ns: u64 = profile.tests.iter().map(|test| test.duration_ns).sum();
        writeln!(
            out,
            "{HEADING}Keep {} of {}{HEADING:#}, for all the lines and branches that the passing tests cover. They took {:.1} s of {:.1} s.",
            number(kept as u64),
            count(kept + dropped.len(), "test"),
            (all_ns - dropped_duration_ns) as f64 / 1e9,
            all_ns as f64 / 1e9,
        )?;
        let shown = if self.all { covering.len() } else { covering.len().min(SHOWN) };
        if shown > 0 {
            writeln!(out, "\n{FAINT}new lines  new branches  test{FAINT:#}")?;
        }
        for test in &covering[..shown] {
            writeln!(out, "{:>9}  {:>12}  {}", number(test.lines as u64), number(test.branches as u64), text(test.id))?;
        }
        if shown < covering.len() {
            writeln!(out, "{:25}{FAINT}and {} more{FAINT:#}", "", number((covering.len() - shown) as u64))?;
        }
        for (title, tests) in [
            ("Also kept, since they did not pass or their coverage says nothing", unjudged),
            ("Adding no line and no branch", dropped),
        ] {
            if !tests.is_empty() {
                writeln!(out, "\n{title}: {}", count(tests.len(), "test"))?;
            }
            tests.iter().filter(|_| self.all).try_for_each(|test| writeln!(out, "  {}", text(test)))?;
        }
        if !self.all {
            writeln!(out, "\n{FAINT}--all lists every test.{FAINT:#}")?;
        }
        writeln!(out, "\n{NOTABLE}{CAVEAT}{NOTABLE:#}")
    }
}
