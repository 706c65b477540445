//! `minimize`: few or quick tests with all the coverage.

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;

use suitescope_mutants::Mutation;
use suitescope_order::Findings;
use suitescope_output::explain::Minimized;
use suitescope_output::read::milliseconds;
use suitescope_pipeline::mutate;
use suitescope_pipeline::results::Kept as _;
use suitescope_profile::{Costs, Profile, TestRef};
use suitescope_selection::{Goal, Minimal, minimize};

use crate::arguments::SelectionFormat;
use crate::context::Context;
use crate::terminal::{FAINT, HEADING, NOTABLE, count, duration, mutate_progress, number, say, text, warn};

const EXAMPLES: &str = "Examples:
  suitescope minimize --by time --mutants
  suitescope minimize --format surefire > quick.txt && mvn test -Dsurefire.includesFile=$PWD/quick.txt";
const CAVEAT: &str = "Equal coverage does not mean equal power to find faults: the other tests may check other values. \
                      Run them less often rather than delete them.";
const CAVEAT_WITH_MUTANTS: &str = "Mutants stand for only some faults, and the other tests may find others. \
                                   Run them less often rather than delete them.";
/// Without `--all`, so many of the tests to keep are listed.
const SHOWN: usize = 20;

/// Pick a small or quick set of tests with all the lines and branches that the passing tests cover
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Minimize {
    /// What to make least
    #[arg(long, value_name = "WHAT", default_value = "tests")]
    by: By,
    /// The kept tests also kill every mutant that the suite kills; the kills are worked out if need be
    #[arg(long)]
    mutants: bool,
    /// List every test that is kept, and every test that is not
    #[arg(long)]
    all: bool,
    /// Print a file that makes the build run just the tests to keep
    #[arg(long, conflicts_with_all = ["all", "json"])]
    format: Option<SelectionFormat>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum By {
    /// The number of tests
    #[value(alias = "count")]
    Tests,
    /// Their time, with their classes' fixtures and the start-up that they need
    Time,
}

struct Choice<'p> {
    minimal: Minimal<'p>,
    /// Tests that add nothing, each with a kept test that fails unless it runs first.
    needed: Vec<(&'p TestRef, &'p TestRef)>,
    kept_time: Duration,
    total_time: Duration,
}

impl Minimize {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?.load()?;
        let findings = Findings::load(&context.dir)?.unwrap_or_default();
        let mutation = self.mutants.then(|| kill_matrix(&profile, context)).transpose()?;
        let goal = Goal { by_time: self.by == By::Time, mutation: mutation.as_ref() };
        let choice = Choice::of(&profile, minimize(&profile, goal), &findings);
        // The text for people ends in it. Where stdout is for a program, it goes to stderr.
        if context.json || self.format.is_some() {
            say(self.caveat());
        }
        let lists = choice.json();
        Ok(context.answer(&lists, |out| match self.format {
            Some(format) => {
                let file = format.render(&profile.run.build, &profile.classes, lists.keep.iter().map(|id| id.as_str()));
                out.write_all(file.as_bytes())
            }
            None => self.print(out, &choice, lists.keep.len()),
        })?)
    }

    fn caveat(&self) -> &'static str {
        if self.mutants { CAVEAT_WITH_MUTANTS } else { CAVEAT }
    }

    fn print(&self, out: &mut dyn Write, choice: &Choice, kept: usize) -> io::Result<()> {
        let Choice { minimal, needed, kept_time, total_time } = choice;
        writeln!(
            out,
            "{HEADING}Keep {} of {}{HEADING:#}, for all the lines and branches that the passing tests cover{}. \
             With their fixtures they took {} of {}.",
            number(kept as u64),
            count(kept + minimal.dropped.len(), "test"),
            if self.mutants { ", and all the mutants that they kill" } else { "" },
            duration(*kept_time),
            duration(*total_time),
        )?;
        self.print_covering(out, minimal)?;
        self.print_list(out, "Also kept, since they did not pass or their coverage says nothing", &minimal.unjudged)?;
        if !needed.is_empty() {
            writeln!(out, "\nAlso kept, since `suitescope flaky` found that a kept test fails without them:")?;
        }
        for (test, by) in needed {
            writeln!(out, "  {}  {FAINT}for {}{FAINT:#}", text(test), text(by))?;
        }
        let title = if self.mutants { "Adding no line, no branch and no kill" } else { "Adding no line and no branch" };
        self.print_list(out, title, &minimal.dropped)?;
        if !self.all {
            writeln!(out, "\n{FAINT}--all lists every test.{FAINT:#}")?;
        }
        writeln!(out, "\n{NOTABLE}{}{NOTABLE:#}", self.caveat())
    }

    fn print_covering(&self, out: &mut dyn Write, Minimal { covering, .. }: &Minimal) -> io::Result<()> {
        if covering.is_empty() {
            return Ok(());
        }
        let kills_column = |cell: &str| if self.mutants { format!("{cell:>9}  ") } else { String::new() };
        writeln!(out, "\n{FAINT}new lines  new branches  {}test{FAINT:#}", kills_column("new kills"))?;
        let shown = if self.all { covering.len() } else { covering.len().min(SHOWN) };
        for test in &covering[..shown] {
            let [lines, branches, kills] = [test.lines, test.branches, test.kills].map(|it| number(it as u64));
            writeln!(out, "{lines:>9}  {branches:>12}  {}{}", kills_column(&kills), text(test.id))?;
        }
        if shown < covering.len() {
            let more = number((covering.len() - shown) as u64);
            writeln!(out, "{:25}{}{FAINT}and {more} more{FAINT:#}", "", kills_column(""))?;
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

fn kill_matrix(profile: &Profile, context: &Context) -> anyhow::Result<Mutation> {
    suitescope_os::interrupt::install();
    let display = mutate_progress::Display::new();
    let mutation = mutate::matrix(profile, &context.results()?, &|progress| display.show(progress));
    drop(display);
    let mutation = mutation?;
    mutation.notices.iter().for_each(warn);
    Ok(mutation)
}

impl<'p> Choice<'p> {
    fn of(profile: &'p Profile, mut minimal: Minimal<'p>, findings: &'p Findings) -> Self {
        // In the findings, overloads go by one name without parameters.
        let kept = minimal.covering.iter().map(|kept| kept.id).chain(minimal.unjudged.iter().copied());
        let kept: HashSet<&TestRef> = kept.flat_map(|id| [id, id.without_parameters()]).collect();
        let needs = findings.needed_by(|id| kept.contains(id));
        let mut needed = Vec::new();
        minimal.dropped.retain(|&id| {
            let need = needs.iter().find(|need| need.test == id || need.test == id.without_parameters());
            needed.extend(need.map(|need| (id, need.by)));
            need.is_none()
        });

        let costs = Costs::of(profile);
        let total_time = costs.total();
        let kept_time = total_time - costs.spared(|test| minimal.dropped.binary_search(&test.method_id()).is_ok());
        Self { minimal, needed, kept_time, total_time }
    }

    /// The tests that give the coverage come first.
    fn json(&self) -> Minimized<'_> {
        let covering = self.minimal.covering.iter().map(|kept| kept.id);
        let others = self.minimal.unjudged.iter().copied().chain(self.needed.iter().map(|&(test, _)| test));
        Minimized {
            keep: covering.chain(others).collect(),
            drop: &self.minimal.dropped,
            keep_ms: milliseconds(self.kept_time.as_nanos() as u64),
            total_ms: milliseconds(self.total_time.as_nanos() as u64),
        }
    }
}
