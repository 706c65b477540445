//! `suitescope advise`.

use std::io::{self, Write};

use suitescope_output::compare::{AdviceList, kind_name};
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
    #[arg(long, default_value_t = DEFAULT_THRESHOLD, value_name = "X", value_parser = threshold, allow_negative_numbers = true)]
    threshold: f64,
    /// Also list the tests that only run alike
    #[arg(long)]
    all: bool,
}

fn threshold(typed: &str) -> Result<f64, &'static str> {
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
        let (strong, weak) = advice.split_at(advice.partition_point(|advice| advice.strong));
        match strong.len() {
            0 => writeln!(out, "No change to propose."),
            changes => writeln!(out, "{HEADING}{} to consider, most useful first{HEADING:#}", count(changes, "change")),
        }?;
        for (rank, advice) in (1..).zip(strong) {
            self.print_one(out, profile, rank, advice)?;
        }
        if weak.is_empty() {
            return Ok(());
        }
        if self.all {
            writeln!(
                out,
                "\n{HEADING}Tests that run alike{HEADING:#}\nTheir source does not bear these out: they may well check different things."
            )?;
            return (strong.len() + 1..)
                .zip(weak)
                .try_for_each(|(rank, advice)| self.print_one(out, profile, rank, advice));
        }
        let kinds = weak.chunk_by(|one, other| one.kind == other.kind);
        let kinds: Vec<_> =
            kinds.map(|same| format!("{} {}", number(same.len() as u64), kind_name(same[0].kind))).collect();
        writeln!(
            out,
            "\n{FAINT}Not shown: {} ({}). Those tests run alike, but may check different things; --all lists them.{FAINT:#}",
            count(weak.len(), "weak finding"),
            kinds.join(", ")
        )
    }

    fn print_one(&self, out: &mut dyn Write, profile: &Profile, rank: usize, advice: &Advice) -> io::Result<()> {
        // A fixture's reason ends in its statements, which read better one to a line.
        let reason = advice.reason.strip_suffix(&advice.quote.join(" ")).unwrap_or(&advice.reason);
        writeln!(out, "\n{HEADING}{rank}. {NOTABLE}{}{NOTABLE:#}", kind_name(advice.kind))?;
        writeln!(out, "   {}", text(reason.trim_end()))?;
        self.print_some(out, advice.quote.iter().map(|statement| format!("{FAINT}│{FAINT:#} {}", text(statement))))?;
        self.print_some(out, advice.sites.iter().map(|site| location(profile, site)))
    }

    fn print_some(&self, out: &mut dyn Write, lines: impl ExactSizeIterator<Item = String>) -> io::Result<()> {
        let left_out = if self.all || lines.len() <= SHOWN + 1 { 0 } else { lines.len() - SHOWN };
        let shown = lines.len() - left_out;
        lines.take(shown).try_for_each(|line| writeln!(out, "     {line}"))?;
        if left_out > 0 {
            writeln!(out, "     {FAINT}and {left_out} more{FAINT:#}")?;
        }
        Ok(())
    }
}

fn location(profile: &Profile, site: &Site) -> String {
    let Some((file, line)) = site.at else { return text(&site.id).into_owned() };
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    let name = site.id.split_once('#').map_or(site.id.as_str(), |(_, name)| name);
    format!("{}{line}  {FAINT}{}{FAINT:#}", text(&sources::path(&profile.files[file as usize])), text(name))
}
