//! Failing tests and their suspects, as `run`, `why` and `tests` show them.

use std::io::{self, Write};
use std::path::Path;

use suitescope_explain::{Group, Suspect};
use suitescope_output::read::{Failure, TestRow};
use suitescope_profile::{Test, TestRef};

use super::sources;
use super::style::{FAINT, NOTABLE, count, number, outcome_style, quoted, text};

const MAX_MESSAGE: usize = 160;
/// In a run's summary, longer lists are cut, with a count of the rest.
const MAX_GROUPS: usize = 5;
const MAX_TESTS: usize = 10;

/// For the end of a run: each group with its first suspect.
pub fn write_groups(out: &mut dyn Write, groups: &[Group]) -> io::Result<()> {
    let (shown, others) = groups.split_at(groups.len().min(MAX_GROUPS));
    for group in shown {
        write_tests(out, &group.tests, MAX_TESTS / shown.len())?;
        if let Some(suspect) = group.suspects.first() {
            writeln!(out, "  {:<10} {}", "suspect", place(suspect))?;
        }
        writeln!(out)?;
    }
    if !others.is_empty() {
        let tests = others.iter().map(|group| group.tests.len()).sum();
        writeln!(out, "  and {}, in {}", count(tests, "more failing test"), count(others.len(), "group"))?;
    }
    Ok(())
}

/// The first `most`, each with its message.
pub fn write_tests(out: &mut dyn Write, tests: &[&Test], most: usize) -> io::Result<()> {
    for test in tests.iter().take(most).map(|test| TestRow::of(test)) {
        let style = outcome_style(test.outcome);
        writeln!(out, "  {style}{:<10}{style:#} {}", test.outcome.as_str(), text(test.id))?;
        if let Some(failure) = &test.failure {
            writeln!(out, "  {:<10} {FAINT}{}{FAINT:#}", "", one_line(failure))?;
        }
    }
    if tests.len() > most {
        writeln!(out, "  {:<10} and {} more", "", number((tests.len() - most) as u64))?;
    }
    Ok(())
}

/// `src/main/java/shop/Cart.java:12 in Cart#add(int), edited since they last passed`.
pub fn place(suspect: &Suspect) -> String {
    let line = suspect.line.map(|line| format!(":{line}")).unwrap_or_default();
    let change = match suspect.changed {
        Some(true) if suspect.is_edited => format!(", {NOTABLE}edited{NOTABLE:#} since the last pass"),
        Some(true) => format!(", {NOTABLE}which changed{NOTABLE:#} since the last pass"),
        _ => String::new(),
    };
    let stack = if suspect.is_in_stack_trace { ", in the stack trace" } else { "" };
    // A method's id has the shape of a test's.
    let method = TestRef::new(&suspect.method.id).without_parameters().short();
    format!("{}{line} in {}{change}{stack}", text(&sources::path(suspect.file)), text(method))
}

pub fn one_line(failure: &Failure) -> String {
    let message = failure.message.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let cut: String = message.chars().take(MAX_MESSAGE).collect();
    let (colon, more) = (if cut.is_empty() { "" } else { ": " }, if cut.len() < message.len() { "..." } else { "" });
    text(&format!("{}{colon}{cut}{more}", failure.r#type)).into_owned()
}

/// What a suggested command needs in order to read the same results; mostly nothing.
pub fn dir_option(results_folder: &Path) -> String {
    match results_folder.to_string_lossy() {
        dir if dir == ".suitescope" || std::env::var_os("SUITESCOPE_DIR").is_some_and(|set| set == *dir) => {
            String::new()
        }
        dir => format!(" --dir {}", quoted(&dir)),
    }
}
