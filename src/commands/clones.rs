//! `suitescope clones`.

use std::collections::HashSet;
use std::io::{self, Write};

use suitescope_output::compare as json;
use suitescope_surgeon::{self as surgeon, ClonePair, Suite};

use crate::context::Context;
use crate::terminal::{FAINT, HEADING, count, number, text};
use crate::terminal::{share, sources};

/// From this share up, two tests read or run alike.
const ALIKE: f64 = 0.5;
const SHOWN: usize = 10;

/// Set each test beside the one whose source is closest, and show whether they also run alike
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope clones --all")]
pub struct Clones {
    /// List every test with its partner
    #[arg(long)]
    all: bool,
}

impl Clones {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?.load()?;
        let suite = Suite::read(&profile);
        sources::warn_of_unusable(&suite, "no row");
        let clones = suite.clones();
        Ok(context.answer(&json::Clones::new(&clones), |out| self.print(out, &clones))?)
    }

    fn print(&self, out: &mut dyn Write, clones: &surgeon::Clones) -> io::Result<()> {
        if clones.pairs.is_empty() {
            return writeln!(out, "Nothing to compare: that takes two test methods with sources.");
        }
        writeln!(
            out,
            "{HEADING}{}, each beside the test that shares most lines with it{HEADING:#}",
            count(clones.pairs.len(), "test")
        )?;
        match clones.correlation {
            Some(correlation) => {
                writeln!(out, "Shared lines and shared methods have a correlation of {correlation:.2}.")
            }
            None => writeln!(out, "There is no correlation, since one of the two shares never varies."),
        }?;
        writeln!(out, "\n{FAINT}{:22}  run alike  run differently{FAINT:#}", "")?;
        for (label, reads_alike) in [("read alike", true), ("read differently", false)] {
            let [alike, apart] = [true, false].map(|runs_alike| {
                number(clones.pairs.iter().filter(|pair| likeness(pair) == (reads_alike, runs_alike)).count() as u64)
            });
            writeln!(out, "{label:22}  {alike:>9}  {apart:>15}")?;
        }
        writeln!(out, "{FAINT}Alike: they share at least half of their lines, or of their methods.{FAINT:#}")?;
        if self.all {
            return table(out, "Every test", clones.pairs.iter());
        }
        let mut pairs: Vec<_> = clones.pairs.iter().collect();
        let mut seen = HashSet::new();
        pairs.retain(|pair| seen.insert((pair.tests[0].min(pair.tests[1]), pair.tests[0].max(pair.tests[1]))));
        let gap = |pair: &ClonePair| (pair.source_share - pair.execution_share).abs();
        pairs.sort_by(|one, other| gap(other).total_cmp(&gap(one)));
        for (title, wanted) in
            [("Read alike, but run differently", (true, false)), ("Run alike, but read differently", (false, true))]
        {
            table(out, title, pairs.iter().copied().filter(|pair| likeness(pair) == wanted).take(SHOWN))?;
        }
        writeln!(out, "\n{FAINT}--all lists every test. `suitescope advise` says which to merge.{FAINT:#}")
    }
}

/// Whether they read alike, and whether they run alike.
fn likeness(pair: &ClonePair) -> (bool, bool) {
    (pair.source_share >= ALIKE, pair.execution_share >= ALIKE)
}

fn table<'a>(out: &mut dyn Write, title: &str, pairs: impl Iterator<Item = &'a ClonePair<'a>>) -> io::Result<()> {
    for (position, pair) in pairs.enumerate() {
        if position == 0 {
            writeln!(out, "\n{HEADING}{title}{HEADING:#}\n{FAINT}lines  methods  tests{FAINT:#}")?;
        }
        let [test, partner] = pair.tests.map(text);
        writeln!(out, "{}  {:>7}  {test}\n{:16}{partner}", share(pair.source_share), share(pair.execution_share), "")?;
    }
    Ok(())
}
