//! `advise`: tests to merge or move, and set-up to share.

use std::io::{self, Write};

use suitescope_output::advice::{AdviceList, Wording, kind_name};
use suitescope_profile::Profile;
use suitescope_surgeon::{Advice, DEFAULT_THRESHOLD, Site, Suite};

use crate::context::Context;
use crate::terminal::sources;
use crate::terminal::{FAINT, HEADING, NOTABLE, count, number, text};

/// Without `--all`, a piece of advice shows so many tests, and so many statements.
const SHOWN: usize = 8;

/// Propose tests to merge or move, and set-up to share
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope advise --threshold 0.9")]
pub struct Advise {
    /// The similarity, from 0 to 1, at which two tests are close
    #[arg(long, default_value_t = DEFAULT_THRESHOLD, value_name = "X", value_parser = parse_threshold, allow_negative_numbers = true)]
    threshold: f64,
    /// Also list the tests that only run alike
    #[arg(long)]
    all: bool,
}

fn parse_threshold(typed: &str) -> Result<f64, &'static str> {
    typed.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("give a number from 0 to 1, such as 0.8")
}

impl Advise {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?.load()?;
        let suite = Suite::read(&profile);
        sources::warn_of_unusable(&suite, "no extract-fixture advice and no strong advice");
        let advice = suite.advise(self.threshold);
        Ok(context.answer(&AdviceList::new(&profile, &advice), |out| self.print(out, &profile, &advice))?)
    }

    fn print(&self, out: &mut dyn Write, profile: &Profile, advice: &[Advice]) -> io::Result<()> {
        let (strong, weak) = advice.split_at(advice.partition_point(Advice::is_strong));
        if strong.is_empty() {
            writeln!(out, "No change to propose.")?;
        } else {
            writeln!(out, "{HEADING}{} to consider, most useful first{HEADING:#}", count(strong.len(), "change"))?;
        }
        for (rank, advice) in (1..).zip(strong) {
            self.print_one(out, profile, rank, advice)?;
        }
        if weak.is_empty() {
            return Ok(());
        }
        if !self.all {
            return print_counts_of_weak(out, weak);
        }
        writeln!(out, "\n{HEADING}Tests that run alike{HEADING:#}")?;
        writeln!(out, "Their source does not bear these out: they may well check different things.")?;
        for (rank, advice) in (strong.len() + 1..).zip(weak) {
            self.print_one(out, profile, rank, advice)?;
        }
        Ok(())
    }

    fn print_one(&self, out: &mut dyn Write, profile: &Profile, rank: usize, advice: &Advice) -> io::Result<()> {
        writeln!(out, "\n{HEADING}{rank}. {NOTABLE}{}{NOTABLE:#}", kind_name(advice.kind()))?;
        writeln!(out, "   {}", text(&Wording::of(advice).sentences))?;
        let statements =
            advice.statements.iter().map(|statement| format!("{FAINT}│{FAINT:#} {}", text(&statement.text)));
        self.print_some(out, statements)?;
        self.print_some(out, advice.sites().into_iter().map(|site| location(profile, site)))
    }

    fn print_some(&self, out: &mut dyn Write, lines: impl ExactSizeIterator<Item = String>) -> io::Result<()> {
        let total = lines.len();
        // "and 1 more" would take the room of the line that it hides.
        let shown = if self.all || total <= SHOWN + 1 { total } else { SHOWN };
        for line in lines.take(shown) {
            writeln!(out, "     {line}")?;
        }
        if shown < total {
            writeln!(out, "     {FAINT}and {} more{FAINT:#}", total - shown)?;
        }
        Ok(())
    }
}

/// `weak` is sorted by kind.
fn print_counts_of_weak(out: &mut dyn Write, weak: &[Advice]) -> io::Result<()> {
    let by_kind = weak.chunk_by(|one, other| one.kind() == other.kind());
    let counts: Vec<_> =
        by_kind.map(|same| format!("{} {}", number(same.len() as u64), kind_name(same[0].kind()))).collect();
    writeln!(
        out,
        "\n{FAINT}Not shown: {} ({}). Those tests run alike, but may check different things; --all lists them.{FAINT:#}",
        count(weak.len(), "weak finding"),
        counts.join(", ")
    )
}

/// `FILE:LINE`, which a terminal makes a link of, and the test's name.
fn location(profile: &Profile, site: &Site) -> String {
    let Some(file) = site.file else { return text(&site.id).into_owned() };
    let path = sources::path(&profile.files[file as usize]);
    let line = site.line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}  {FAINT}{}{FAINT:#}", text(&path), text(site.id.member()))
}
