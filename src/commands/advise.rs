//! `advise`: tests to merge or move, and set-up to share.

pub(super) mod threshold;

use std::io::{self, Write};

use suitescope_os::interrupt;
use suitescope_output::advice::{AdviceList, Wording, kind_name, saving_in_words};
use suitescope_pipeline::mutate;
use suitescope_pipeline::patch::undismissed;
use suitescope_profile::Profile;
use suitescope_surgeon::{Advice, Kind, Site, Suite};

use crate::context::Context;
use crate::terminal::mutate_progress::Display;
use crate::terminal::sources;
use crate::terminal::{FAINT, HEADING, NOTABLE, count, number, text, warn};
use threshold::Threshold;

/// Without `--all`, a piece of advice shows so many tests, and so many statements.
const SHOWN: usize = 8;

/// Propose tests to merge or move, and set-up to share
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope advise --threshold 0.9")]
pub struct Advise {
    #[command(flatten)]
    closeness: Threshold,
    /// Also list the weak rows, such as tests that only run alike
    #[arg(long)]
    all: bool,
    /// Judge mutants first, to count the kills that a row would lose and to find tests that check nothing
    #[arg(long)]
    mutants: bool,
}

impl Advise {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?.load()?;
        let suite = Suite::read(&profile);
        sources::warn_of_unusable(&suite, "no extract-fixture advice and no strong advice");
        let found = self.find(context, &suite)?;
        let total = found.len();
        let advice = undismissed(&profile, found)?;
        Ok(context.answer(&AdviceList::new(&profile, &advice), |out| {
            self.print(out, &profile, &advice)?;
            print_next_steps(out, &advice, total - advice.len())
        })?)
    }

    fn find(&self, context: &Context, suite: &Suite) -> anyhow::Result<Vec<Advice>> {
        if !self.mutants {
            return Ok(suite.advise(self.closeness.threshold));
        }
        let results = context.results()?;
        interrupt::install();
        let display = Display::new();
        let matrix = mutate::matrix(suite.profile(), &results, &|progress| display.show(progress))?;
        drop(display);
        matrix.notices.iter().for_each(warn);
        Ok(suite.advise_with_kills(self.closeness.threshold, &matrix))
    }

    fn print(&self, out: &mut dyn Write, profile: &Profile, advice: &[Advice]) -> io::Result<()> {
        let (strong, weak) = advice.split_at(advice.partition_point(Advice::is_strong));
        let (idle, weak) = weak.split_at(weak.partition_point(|advice| advice.kind() == Kind::ChecksNothing));
        let mut ranks = 1..;
        let mut print_all = |out: &mut dyn Write, rows: &[Advice]| {
            rows.iter().zip(&mut ranks).try_for_each(|(advice, rank)| self.print_one(out, profile, rank, advice))
        };
        if strong.is_empty() {
            writeln!(out, "No change to propose.")?;
        } else {
            writeln!(out, "{HEADING}{} to consider, most useful first{HEADING:#}", count(strong.len(), "change"))?;
        }
        print_all(out, strong)?;
        if !idle.is_empty() {
            writeln!(out, "\n{HEADING}Tests that kill no mutant{HEADING:#}")?;
        }
        print_all(out, idle)?;
        if weak.is_empty() {
            return Ok(());
        }
        if !self.all {
            return print_counts_of_weak(out, weak);
        }
        writeln!(out, "\n{HEADING}Tests that run alike{HEADING:#}")?;
        writeln!(out, "Their source does not bear these out, or the edit would buy too little.")?;
        print_all(out, weak)
    }

    fn print_one(&self, out: &mut dyn Write, profile: &Profile, rank: usize, advice: &Advice) -> io::Result<()> {
        let saving =
            advice.saving.and_then(saving_in_words).map(|words| format!(", saves {words}")).unwrap_or_default();
        let (kind, id) = (kind_name(advice.kind()), advice.id());
        writeln!(out, "\n{HEADING}{rank}. {NOTABLE}{kind}{NOTABLE:#}  {id}{FAINT}{saving}{FAINT:#}")?;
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

fn print_next_steps(out: &mut dyn Write, advice: &[Advice], dismissed: usize) -> io::Result<()> {
    if dismissed > 0 {
        writeln!(out, "\n{FAINT}suitescope.toml dismisses {}.{FAINT:#}", count(dismissed, "more row"))?;
    }
    match advice.first().filter(|first| first.is_strong()).map(Advice::id) {
        Some(id) => writeln!(
            out,
            "\n{FAINT}`suitescope patch` makes and proves these edits, and `suitescope patch {id}` only the first.\n\
             To see no more of a row, put its id in suitescope.toml: dismissed = [\"{id}\"]{FAINT:#}"
        ),
        None => Ok(()),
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
