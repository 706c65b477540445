//! `patch`: makes the edits that `advise` proposes, and proves them.

mod progress;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use suitescope_os::interrupt;
use suitescope_output::patch::{Patched, Proof, Row};
use suitescope_patch::{Diff, Obstacle, Root};
use suitescope_pipeline::patch::{self, Request};
use suitescope_surgeon::{Advice, Kind, Objection, Suite};

use super::advise::threshold::Threshold;
use crate::context::Context;
use crate::error::Usage;
use crate::terminal::{FAINT, GOOD, HEADING, NOTABLE, count, number, say, sources, text, warn};
use progress::Display;

const EXAMPLES: &str = "Examples:
  suitescope patch                          the diff for every strong row of `suitescope advise`
  suitescope patch 3fa94c01d2 --write       one row, by its id, written to your files
  suitescope patch --kind extract-fixture --output fixtures.diff";

/// Make the edits that `advise` proposes, prove them in a copy, and print the diff
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Patch {
    /// The id of a row of `advise`, strong or weak [default: every strong row]
    #[arg(value_name = "ROW")]
    rows: Vec<String>,
    /// Only rows of this kind; repeatable
    #[arg(long, value_name = "KIND", value_parser = kind_parser())]
    kind: Vec<Kind>,
    /// Write the diff to this file, and not to stdout
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Change the project's files: all of them, or none
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    closeness: Threshold,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    let with_an_edit = Kind::ALL.into_iter().filter(|&kind| kind != Kind::ChecksNothing);
    PossibleValuesParser::new(with_an_edit.map(Kind::name))
        .map(|name| Kind::ALL.into_iter().find(|kind| kind.name() == name).expect("it is one of the possible values"))
}

impl Patch {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        self.check_output()?;
        let profile = context.profile()?.load()?;
        let suite = Suite::read(&profile);
        sources::warn_of_unusable(&suite, "no patch");
        let rows = self.choose(&suite)?;

        let (results, agent) = (context.results()?, context.agent()?);
        interrupt::install();
        let display = Display::new();
        let are_named = !self.rows.is_empty();
        let on_event = &|event| display.show(event);
        let outcome = patch::patch(&Request {
            suite: &suite,
            rows: &rows,
            are_named,
            results: &results,
            agent: &agent,
            on_event,
        });
        drop(display);
        if let Some(code) = interrupt::exit_code() {
            warn("interrupted; no file was changed");
            return Ok(code.into());
        }
        let patch = outcome?;
        patch.notices.iter().for_each(warn);

        let root = Root::of(&profile.run);
        let diff = root.diff(&patch.changes);
        if let Some(file) = &self.output {
            fs::write(file, &diff.bytes).map_err(|error| anyhow!("cannot write {}: {error}", file.display()))?;
        }
        if self.write {
            patch::write_all_or_none(&patch.changes)?;
        }
        let answer = Patched::new(&rows, &patch, &root, &diff.text);
        if context.json {
            context.answer(&answer, |_| Ok(()))?;
        } else {
            self.print_diff(&diff)?;
            self.summarise(&answer, &root, patch.changes.len());
        }
        Ok(ExitCode::SUCCESS)
    }

    /// A proof takes minutes, which a slip in this path would waste.
    fn check_output(&self) -> anyhow::Result<()> {
        let Some(file) = &self.output else { return Ok(()) };
        let folder = std::path::absolute(file)?.parent().map(PathBuf::from).unwrap_or_default();
        if file.is_dir() || !folder.is_dir() {
            bail!("cannot write the diff to {}: name a file in a folder that exists", file.display());
        }
        Ok(())
    }

    /// In the order of `advise`. A row that is named is taken even if the settings dismiss it.
    fn choose(&self, suite: &Suite) -> anyhow::Result<Vec<Advice>> {
        let mut all = suite.advise(self.closeness.threshold);
        if self.rows.is_empty() {
            all = patch::undismissed(suite.profile(), all)?;
            warn_of_generated(&all);
            all.retain(Advice::is_strong);
        } else {
            let named: Vec<String> = self.rows.iter().map(|typed| typed.trim().to_lowercase()).collect();
            all.retain(|advice| named.contains(&advice.id()));
            if let Some(unknown) = named.iter().find(|&id| all.iter().all(|advice| advice.id() != *id)) {
                bail!(Usage(format!(
                    "no row with an edit has the id `{unknown}`\nhint: `suitescope advise --all` lists the rows; if you gave it \
                     a --threshold, give the same here"
                )));
            }
        }
        all.retain(|advice| self.kind.is_empty() || self.kind.contains(&advice.kind()));
        Ok(all)
    }

    /// A terminal gets it as text. Anything else gets the sources' own bytes.
    fn print_diff(&self, diff: &Diff) -> io::Result<()> {
        let mut out = io::stdout().lock();
        match self.output {
            Some(_) => Ok(()),
            None if out.is_terminal() => out.write_all(text(&diff.text).as_bytes()),
            None => out.write_all(&diff.bytes).and_then(|()| out.flush()),
        }
    }

    /// On stderr, so that stdout can go straight to `git apply`.
    fn summarise(&self, answer: &Patched, root: &Root, files: usize) {
        for applied in &answer.applied {
            let (removed, added) = (applied.lines_removed, applied.lines_added);
            say(format_args!("{GOOD}applied{GOOD:#}  {}  {FAINT}-{removed} +{added}{FAINT:#}", title(&applied.row)));
        }
        for left in &answer.left {
            say(format_args!("{NOTABLE}left{NOTABLE:#}     {}\n         {}", title(&left.row), text(left.reason)));
        }
        let Some(proof) = &answer.proof else {
            let hint = if answer.left.is_empty() { "; `suitescope advise --all` lists the weak rows" } else { "" };
            return say(format_args!("No row was applied{hint}."));
        };
        say(format_args!("{HEADING}Proved together:{HEADING:#} {}.", in_words(proof)));
        let files = count(files, "file");
        if self.write {
            say(format_args!("Changed {files}. `suitescope run` brings the profile up to date."));
        } else {
            let root = root.path().to_string_lossy();
            say(format_args!(
                "No file was changed. To change {files}, add --write, or `git apply` the diff in {}.",
                text(&root)
            ));
        }
    }
}

fn warn_of_generated(all: &[Advice]) {
    let files = all.iter().filter_map(|advice| match &advice.objection {
        Some(Objection::Unwritable(Obstacle::Generated(file))) => Some(file),
        _ => None,
    });
    for file in files.collect::<BTreeSet<_>>() {
        warn(format_args!("{file} is generated, so its tests get no patch"));
    }
}

/// `3fa94c01d2  duplicate  CartTest#adds1 and 2 more`.
fn title(row: &Row) -> String {
    let more = if row.tests.len() > 1 { format!(" and {} more", row.tests.len() - 1) } else { String::new() };
    format!("{}  {}  {}{more}", row.id, row.kind, text(row.tests[0].short()))
}

fn in_words(proof: &Proof) -> String {
    let whose = if proof.counts_all_kills { "" } else { " that the changed tests killed" };
    format!(
        "{} before and {} after cover the same {} and {}, and kill the same {}{whose}",
        count(proof.tests[0], "test"),
        number(proof.tests[1] as u64),
        count(proof.lines[1], "line"),
        count(proof.branches[1], "branch"),
        count(proof.mutants_killed[1], "mutant"),
    )
}
