//! The text that ends a run, and the warnings that go with a profile.

use std::io::{self, Write};
use std::path::Path;

use suitescope_output::read::{Failure, Summary};
use suitescope_profile::{Outcome, Profile, Run, Totals};

use crate::terminal::{FAINT, HEADING, count, number, outcome_style, percent, quoted, text, warn};

/// Longer lists are cut, with a count of the rest.
const MAX_LISTED: usize = 10;
const MAX_MESSAGE: usize = 160;

pub fn write(out: &mut dyn Write, profile: &Profile, results_folder: &Path) -> io::Result<()> {
    let summary = Summary::of(profile);
    writeln!(
        out,
        "\n{HEADING}{}{HEADING:#}: {}",
        count(summary.tests, "test"),
        tally(profile.tests.iter().map(|t| t.outcome))
    )?;
    for test in summary.failures.iter().take(MAX_LISTED) {
        let style = outcome_style(test.outcome);
        writeln!(out, "  {style}{:<10}{style:#} {}", test.outcome.as_str(), text(test.id))?;
        test.failure
            .iter()
            .try_for_each(|failure| writeln!(out, "  {:<10} {FAINT}{}{FAINT:#}", "", one_line(failure)))?;
    }
    if summary.failures.len() > MAX_LISTED {
        writeln!(out, "  and {} more", summary.failures.len() - MAX_LISTED)?;
    }
    writeln!(out, "{HEADING}Coverage{HEADING:#}: {}", coverage(summary.coverage))?;

    let dir = match results_folder.to_string_lossy() {
        dir if dir == ".suitescope" || std::env::var_os("SUITESCOPE_DIR").is_some_and(|set| set == *dir) => {
            String::new()
        }
        dir => format!(" --dir {}", quoted(&dir)),
    };
    let busiest = profile.tests.iter().max_by_key(|test| (test.outcome.is_failure(), test.calls.len()));
    let show = format!("show {}", quoted(busiest.map_or("TEST", |test| &test.id)));
    writeln!(out, "\nNext:")?;
    for (command, purpose) in [
        (&*show, "what one test did"),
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

pub fn one_line(failure: &Failure) -> String {
    let message = failure.message.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let cut: String = message.chars().take(MAX_MESSAGE).collect();
    let (colon, more) = (if cut.is_empty() { "" } else { ": " }, if cut.len() < message.len() { "..." } else { "" });
    text(&format!("{}{colon}{cut}{more}", failure.r#type)).into_owned()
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
