//! The text that ends a run, and the warnings that go with a profile.

use std::io::{self, Write};
use std::path::Path;

use suitescope_output::read::Summary;
use suitescope_pipeline::explain;
use suitescope_profile::{Outcome, Profile, Run, Totals};

use crate::terminal::{FAINT, HEADING, count, failures, number, outcome_style, percent, quoted, text, warn};

/// Longer lists are cut, with a count of the rest.
const MAX_LISTED: usize = 10;

pub fn write(out: &mut dyn Write, profile: &Profile, results_folder: &Path) -> io::Result<()> {
    write_results(out, profile, results_folder)?;
    write_next_steps(out, profile, results_folder)
}

pub fn write_results(out: &mut dyn Write, profile: &Profile, results_folder: &Path) -> io::Result<()> {
    let summary = Summary::of(profile);
    writeln!(
        out,
        "\n{HEADING}{}{HEADING:#}: {}",
        count(summary.tests, "test"),
        tally(profile.tests.iter().map(|t| t.outcome))
    )?;
    failures::write_groups(out, &explain::why(profile, results_folder, 1))?;
    writeln!(out, "{HEADING}Coverage{HEADING:#}: {}", coverage(summary.coverage))
}

pub fn write_next_steps(out: &mut dyn Write, profile: &Profile, results_folder: &Path) -> io::Result<()> {
    let dir = failures::dir_option(results_folder);
    let busiest = profile.tests.iter().max_by_key(|test| (test.outcome.is_failure(), test.calls.len()));
    let has_failed = busiest.is_some_and(|test| test.outcome.is_failure());
    let show = format!("show {}", quoted(busiest.map_or("TEST", |test| &test.id)));
    writeln!(out, "\nNext:")?;
    for (command, purpose) in [
        (&*show, "what one test did"),
        if has_failed { ("why", "more suspects, with their source") } else { ("time", "where the time goes") },
        ("advise", "tests to merge or move"),
        ("report --open", "everything, as a page"),
    ] {
        writeln!(out, "  suitescope {}{dir}  {FAINT}# {purpose}{FAINT:#}", text(command))?;
    }
    Ok(())
}

/// `12 passed, 1 failed an assertion`.
pub fn tally(outcomes: impl Iterator<Item = Outcome> + Clone) -> String {
    let kinds = [
        (Outcome::Pass, "passed"),
        (Outcome::FailAe, "failed an assertion"),
        (Outcome::FailRe, "failed with an exception"),
        (Outcome::FailCe, "would not compile"),
        (Outcome::Unfinished, "unfinished"),
        (Outcome::Skip, "skipped"),
    ];
    let part = |(kind, words)| {
        let (rows, style) = (outcomes.clone().filter(|&outcome| outcome == kind).count(), outcome_style(kind));
        (rows > 0).then(|| format!("{style}{} {words}{style:#}", number(rows as u64)))
    };
    kinds.into_iter().filter_map(part).collect::<Vec<_>>().join(", ")
}

pub fn coverage(totals: Totals) -> String {
    let parts = [(totals.lines, "lines"), (totals.branches, "branches"), (totals.methods, "methods")];
    let part = |(counter, noun): (suitescope_profile::Counter, _)| match counter.total {
        0 => format!("no {noun}"),
        total => format!("{} of {noun} ({}/{})", percent(counter), number(counter.covered), number(total)),
    };
    parts.map(part).join(", ")
}

/// What every reader of the profile should know.
pub fn warn_of_gaps(run: &Run) {
    list(&run.incomplete, |reason| warn(format_args!("the run is incomplete: {reason}")));
    list(&run.notices, |notice| warn(notice));
    if let Some(first) = run.not_run.first() {
        let others = if run.not_run.len() > 1 { " and others, which `suitescope tests` lists" } else { "" };
        warn(format_args!("{} never ran: {first}{others}", count(run.not_run.len(), "compiled test class")));
    }
}

fn list(items: &[String], say: impl Fn(&str)) {
    items.iter().take(MAX_LISTED).for_each(|item| say(item));
    if items.len() > MAX_LISTED {
        say(&format!("and {} more like these", items.len() - MAX_LISTED));
    }
}
