//! `why`: the failing tests by likely cause, each group with its suspects.

use std::collections::HashSet;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use suitescope_explain::{Group, Since, Suspect, why_of};
use suitescope_output::explain::{self as json, rerun_command};
use suitescope_output::text::cut_to;
use suitescope_pipeline::results::last_passes;
use suitescope_profile::{Profile, Test};
use suitescope_source::RecordedSources;

use crate::context::Context;
use crate::terminal::failures::{self, place};
use crate::terminal::{FAINT, HEADING, NOTABLE, count, number, quoted, say, share, text};

const EXAMPLES: &str = "Examples:
  suitescope why                      after a run with failures
  suitescope why 'CartTest#totals' --limit 20";
/// The defaults of `--limit`.
const SUSPECTS_ON_A_TERMINAL: usize = 5;
const SUSPECTS_IN_JSON: usize = 20;
/// Without a TEST, longer lists are cut, with a count of the rest.
const MAX_GROUPS: usize = 10;
const MAX_NAMED: usize = 5;
const MAX_SOURCE_LINE: usize = 110;

/// Group the failing tests by likely cause, and rank the lines that each group ran
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Why {
    /// Only the group of this test, or the groups of this class's tests [default: all failing tests]
    test: Option<String>,
    /// The most suspects for each group [default: 5, and 20 with --json]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
}

impl Why {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let stored = context.profile()?;
        let asked = self.test.as_deref().map(|typed| context.find_test_or_class(&stored, typed)).transpose()?;
        let profile = stored.load()?;
        let default_limit = if context.json { SUSPECTS_IN_JSON } else { SUSPECTS_ON_A_TERMINAL };
        let limit = self.limit.map_or(default_limit, NonZeroUsize::get);
        let asked_ids: HashSet<_> = asked.iter().flat_map(|(_, rows)| rows).map(|&row| &profile.test(row).id).collect();
        let is_asked = |test: &Test| asked.is_none() || asked_ids.contains(&test.id);
        let groups = why_of(&profile, &last_passes(&context.dir), limit, is_asked);
        if groups.is_empty() {
            match &asked {
                Some((id, _)) => say(format_args!("{} did not fail in the recorded run.", text(id))),
                None => say("No test failed in the recorded run."),
            }
        }
        let most_groups = if asked.is_some() { usize::MAX } else { MAX_GROUPS };
        context.answer(&json::Why::of(&profile, &groups), |out| print(out, &profile, &groups, most_groups, context))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn print(out: &mut dyn Write, profile: &Profile, groups: &[Group], most: usize, context: &Context) -> io::Result<()> {
    let shown = &groups[..groups.len().min(most)];
    let files = shown.iter().flat_map(|group| &group.suspects).map(|suspect| suspect.file);
    let sources = RecordedSources::new(&profile.run.build, files);
    for (position, group) in shown.iter().enumerate() {
        let gap = if position > 0 { "\n" } else { "" };
        let title =
            if groups.len() > 1 { format!("Cause {} of {}: ", position + 1, groups.len()) } else { String::new() };
        writeln!(out, "{gap}{HEADING}{title}{}{HEADING:#}", count(group.tests.len(), "failing test"))?;
        failures::write_tests(out, &group.tests, MAX_NAMED)?;
        print_suspects(out, group, &sources)?;
        writeln!(out)?;
        print_changes(out, group)?;
        print_next_steps(out, profile, group, context)?;
    }
    if groups.len() > shown.len() {
        let more = count(groups.len() - shown.len(), "more group");
        writeln!(out, "\nand {more}, which --json lists; `suitescope why TEST` shows one")?;
    }
    Ok(())
}

fn print_suspects(out: &mut dyn Write, group: &Group, sources: &RecordedSources) -> io::Result<()> {
    if !group.suspects.is_empty() {
        writeln!(out, "\n  {FAINT}score  failing  passing  line, with how many tests ran it{FAINT:#}")?;
    }
    for suspect in &group.suspects {
        let (failing, passing) = (number(suspect.failing as u64), number(suspect.passing.into()));
        writeln!(out, "  {}  {failing:>7}  {passing:>7}  {}", share(suspect.score), place(suspect))?;
        if let Some(source) = source_of(suspect, sources) {
            writeln!(out, "{:29}{FAINT}{}{FAINT:#}", "", text(&source))?;
        }
    }
    Ok(())
}

/// A file that was edited since the run would show another line, so that is said instead.
fn source_of(suspect: &Suspect, sources: &RecordedSources) -> Option<String> {
    let index = suspect.line? as usize - 1;
    match sources.text(suspect.file) {
        Ok(source) => Some(cut_to(MAX_SOURCE_LINE, source.lines().nth(index)?.trim())),
        Err(suitescope_source::Error::Edited(_)) => Some("(the file has been edited since the run)".into()),
        Err(_) => None,
    }
}

fn print_changes(out: &mut dyn Write, group: &Group) -> io::Result<()> {
    let Some(Since { test_methods, classes }) = &group.since else {
        return writeln!(out, "  {FAINT}No earlier pass is on record, so what changed is not known.{FAINT:#}");
    };
    if !test_methods.is_empty() {
        writeln!(
            out,
            "  {NOTABLE}The tests' own code changed since they last passed:{NOTABLE:#} {}",
            some_of(test_methods)
        )?;
    } else if classes.is_empty() {
        let causes = "a resource, a library or the environment did, or the tests are flaky";
        writeln!(out, "  {NOTABLE}No class changed since they last passed:{NOTABLE:#} {causes}.")?;
    } else if !group.suspects.iter().any(|suspect| suspect.changed == Some(true)) {
        writeln!(out, "  No suspect changed since they last passed. These classes did: {}", some_of(classes))?;
    }
    Ok(())
}

fn some_of(names: &[String]) -> String {
    let more = names.len().saturating_sub(MAX_NAMED);
    let more = if more > 0 { format!(" and {} more", number(more as u64)) } else { String::new() };
    format!("{}{more}", text(&names[..names.len().min(MAX_NAMED)].join(", ")))
}

fn print_next_steps(out: &mut dyn Write, profile: &Profile, group: &Group, context: &Context) -> io::Result<()> {
    if let Some(nearest) = group.nearest_passing {
        let (red, blue, dir) = (quoted(&group.example.id), quoted(&nearest.id), failures::dir_option(&context.dir));
        writeln!(out, "  Nearest passing test: {}", text(&nearest.id))?;
        writeln!(out, "  Compare: {}", text(&format!("suitescope compare {red} {blue}{dir}")))?;
    }
    if let Some(command) = rerun_command(profile, group.example) {
        writeln!(out, "  Rerun:   {}", text(&command))?;
    }
    Ok(())
}
