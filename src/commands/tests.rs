//! `tests`: the recorded tests, with their outcomes.

use std::cmp::Reverse;
use std::io::{self, Write};

use suitescope_output::read::{self as json, TestRow};
use suitescope_profile::spellings::Filter;
use suitescope_profile::{Outcome, Test};

use crate::context::Context;
use crate::terminal::summary::tally;
use crate::terminal::{FAINT, HEADING, count, number, test_rows, text};

const EXAMPLES: &str = "Examples:
  suitescope tests --failed
  suitescope tests Cart 'shop.*Free' --sort time --limit 10";

/// List the recorded tests, with their outcomes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Tests {
    /// List only the tests whose id holds one of these, in capitals or not; `*` stands for any text
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// List only the tests that failed or did not finish
    #[arg(long)]
    failed: bool,
    /// List only the tests that were skipped; with --failed, both
    #[arg(long)]
    skipped: bool,
    /// The order of the list
    #[arg(long, value_name = "BY", default_value = "id")]
    sort: Sort,
    /// The most tests to list
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sort {
    /// By id
    #[value(alias = "name")]
    Id,
    /// Longest first
    #[value(alias = "duration")]
    Time,
    /// Worst first
    Outcome,
    /// As they ran
    Order,
}

impl Tests {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?;
        let mut all = profile.tests.all()?;
        if matches!(self.sort, Sort::Order) {
            all.iter_mut().zip(profile.turns.all()?).for_each(|(test, turn)| test.turn = turn);
        }
        let filters: Vec<_> = self.filters.iter().map(|typed| Filter::new(typed)).collect();
        let is_named = |id: &str| filters.is_empty() || filters.iter().any(|filter| filter.admits(id));
        let mut listed: Vec<&Test> =
            all.iter().filter(|test| self.admits(test.outcome) && is_named(&test.id)).collect();
        // They come sorted by id, which ties keep.
        match self.sort {
            Sort::Id => {}
            Sort::Time => listed.sort_by_key(|test| Reverse(test.duration_ns / 1000)),
            Sort::Outcome => listed.sort_by_key(|test| Reverse(test.outcome)),
            Sort::Order => listed.sort_by_key(|test| (test.turn.is_none(), test.turn)),
        }
        listed.truncate(self.limit.unwrap_or(usize::MAX));

        let not_run: Vec<String> = profile.run.not_run.iter().filter(|class| is_named(class)).cloned().collect();
        let answer = json::Tests { tests: listed.into_iter().map(TestRow::of).collect(), not_run: &not_run };
        Ok(context.answer(&answer, |out| print(out, &answer, &all))?)
    }

    fn admits(&self, outcome: Outcome) -> bool {
        let wants_all = !self.failed && !self.skipped;
        wants_all || self.failed && outcome.is_failure() || self.skipped && outcome == Outcome::Skip
    }
}

/// The last line counts `all`, whichever of them are listed.
fn print(out: &mut dyn Write, listed: &json::Tests, all: &[Test]) -> io::Result<()> {
    for test in &listed.tests {
        test_rows::write(out, test)?;
    }
    for class in listed.not_run {
        writeln!(out, "{FAINT}{:<24}{FAINT:#} {}", "not run", text(class))?;
    }
    if listed.tests.len() < all.len() {
        write!(out, "Listed {} of ", number(listed.tests.len() as u64))?;
    }
    writeln!(out, "{HEADING}{}{HEADING:#}: {}", count(all.len(), "test"), tally(all.iter().map(|test| test.outcome)))
}
