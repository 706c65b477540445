//! `clones`: whether tests that read alike also run alike.

use std::collections::HashSet;
use std::io::{self, Write};

use suitescope_output::compare as json;
use suitescope_surgeon::{self as surgeon, ClonePair, Suite};

use crate::context::Context;
use crate::terminal::{FAINT, HEADING, count, number, share, sources, text};

/// From this share up, two tests read or run alike.
const ALIKE: f64 = 0.5;
/// Without `--all`, each table has so many pairs.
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
        let tests = count(clones.pairs.len(), "test");
        writeln!(out, "{HEADING}{tests}, each beside the test that shares most lines with it{HEADING:#}")?;
        match clones.correlation {
            Some(value) => writeln!(out, "Shared lines and shared methods have a correlation of {value:.2}.")?,
            None => writeln!(out, "There is no correlation, since one of the two shares never varies.")?,
        }
        print_quadrants(out, &clones.pairs)?;
        if self.all {
            return print_table(out, "Every test", &Vec::from_iter(&clones.pairs));
        }
        let only_read_alike = most_uneven(&clones.pairs, Alike { in_source: true, in_execution: false });
        print_table(out, "Read alike, but run differently", &only_read_alike)?;
        let only_run_alike = most_uneven(&clones.pairs, Alike { in_source: false, in_execution: true });
        print_table(out, "Run alike, but read differently", &only_run_alike)?;
        writeln!(out, "\n{FAINT}--all lists every test. `suitescope advise` says which to merge.{FAINT:#}")
    }
}

/// In which ways two tests are alike.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Alike {
    in_source: bool,
    in_execution: bool,
}

impl Alike {
    fn of(pair: &ClonePair) -> Self {
        Self { in_source: pair.source_share >= ALIKE, in_execution: pair.execution_share >= ALIKE }
    }
}

fn print_quadrants(out: &mut dyn Write, pairs: &[ClonePair]) -> io::Result<()> {
    let pairs_that_are = |alike| number(pairs.iter().filter(|pair| Alike::of(pair) == alike).count() as u64);
    writeln!(out, "\n{FAINT}{:22}  run alike  run differently{FAINT:#}", "")?;
    for (label, in_source) in [("read alike", true), ("read differently", false)] {
        let run_alike = pairs_that_are(Alike { in_source, in_execution: true });
        let run_differently = pairs_that_are(Alike { in_source, in_execution: false });
        writeln!(out, "{label:22}  {run_alike:>9}  {run_differently:>15}")?;
    }
    writeln!(out, "{FAINT}Alike: they share at least half of their lines, or of their methods.{FAINT:#}")
}

/// The pairs of one quadrant whose two shares differ most. Two tests that are each other's partner come once.
fn most_uneven<'a>(pairs: &'a [ClonePair<'a>], wanted: Alike) -> Vec<&'a ClonePair<'a>> {
    let mut seen = HashSet::new();
    let mut pairs = Vec::from_iter(pairs);
    pairs.retain(|pair| seen.insert((pair.test.min(pair.partner), pair.test.max(pair.partner))));
    pairs.retain(|pair| Alike::of(pair) == wanted);
    let gap = |pair: &ClonePair| (pair.source_share - pair.execution_share).abs();
    pairs.sort_by(|one, other| gap(other).total_cmp(&gap(one)));
    pairs.truncate(SHOWN);
    pairs
}

fn print_table(out: &mut dyn Write, title: &str, pairs: &[&ClonePair]) -> io::Result<()> {
    if !pairs.is_empty() {
        writeln!(out, "\n{HEADING}{title}{HEADING:#}\n{FAINT}lines  methods  tests{FAINT:#}")?;
    }
    for pair in pairs {
        writeln!(out, "{}  {:>7}  {}", share(pair.source_share), share(pair.execution_share), text(pair.test))?;
        writeln!(out, "{:16}{}", "", text(pair.partner))?;
    }
    Ok(())
}
