//! Prints the findings, with the tests of one cause together.

use std::io::{self, Write};

use suitescope_order::{Findings, Kind};
use suitescope_output::flaky::Group;
use suitescope_output::text::{cut_to, without_package};

use crate::terminal::{BAD, FAINT, GOOD, HEADING, NOTABLE, count, number, text};

/// How many tests are listed for one cause without `--all`.
const SHORT_LIST: usize = 10;
const LONGEST_SOURCE: usize = 100;

pub fn print(out: &mut dyn Write, findings: &Findings, lists_all: bool) -> io::Result<()> {
    let most = if lists_all { usize::MAX } else { SHORT_LIST };
    for group in Group::all_in(findings) {
        print_group(out, &group, most)?;
        writeln!(out)?;
    }
    let runs = count(findings.test_runs as usize, "test run");
    let of_kind = |kind, noun| match findings.tests.iter().filter(|finding| finding.kind == kind).count() {
        0 => None,
        tests => Some(count(tests, noun)),
    };
    let counts =
        [of_kind(Kind::Victim, "victim"), of_kind(Kind::Brittle, "brittle test"), of_kind(Kind::Random, "random test")];
    let counts = Vec::from_iter(counts.into_iter().flatten()).join(", ");
    match (findings.is_interrupted, findings.tests.is_empty()) {
        (true, true) => writeln!(out, "{NOTABLE}Interrupted{NOTABLE:#} after {runs}, with nothing confirmed yet."),
        (true, false) => writeln!(out, "{NOTABLE}Interrupted{NOTABLE:#} after {runs}. Confirmed so far: {counts}."),
        (false, true) => writeln!(out, "{GOOD}No flaky test was found{GOOD:#} in {runs}."),
        (false, false) => writeln!(out, "{BAD}Found {counts}{BAD:#} in {runs}."),
    }
}

fn print_group(out: &mut dyn Write, group: &Group, most: usize) -> io::Result<()> {
    let causes = Vec::from_iter(group.because_of.iter().map(|test| text(test))).join(" and then ");
    let tests = count(group.tests.len(), "test");
    match group.kind {
        Kind::Victim => writeln!(out, "{HEADING}Running {causes} breaks {tests}:{HEADING:#}")?,
        Kind::Brittle => writeln!(out, "{HEADING}Not running {causes} first breaks {tests}:{HEADING:#}")?,
        Kind::Random => writeln!(out, "{HEADING}{tests} passed and failed in one and the same order:{HEADING:#}")?,
    }
    for finding in group.tests.iter().take(most) {
        let failure = if finding.failure.contains(' ') { &finding.failure } else { without_package(&finding.failure) };
        writeln!(out, "  {}  {FAINT}{}{FAINT:#}", text(&finding.id), text(failure))?;
        if group.kind == Kind::Random {
            writeln!(out, "    {FAINT}try it:{FAINT:#} {}", text(&finding.replay))?;
        }
    }
    if group.tests.len() > most {
        writeln!(out, "  {FAINT}and {} more, which --all lists{FAINT:#}", number((group.tests.len() - most) as u64))?;
    }
    if group.kind == Kind::Random {
        return Ok(());
    }
    let state = group.state();
    if state.is_empty() {
        writeln!(out, "  {FAINT}shared: nothing that their code shows; perhaps a file, or a library's state{FAINT:#}")?;
    }
    for (name, writes) in state {
        writeln!(out, "  {FAINT}shared:{FAINT:#} {NOTABLE}{}{NOTABLE:#}", text(name))?;
        for write in writes {
            let line = if write.line > 0 { format!(":{}", write.line) } else { String::new() };
            let source =
                write.source.as_ref().map(|it| format!("  {}", cut_to(LONGEST_SOURCE, it))).unwrap_or_default();
            writeln!(out, "    {FAINT}written at{FAINT:#} {}{line}{}", text(&write.file), text(&source))?;
        }
    }
    writeln!(out, "  {FAINT}see it:{FAINT:#} {}", text(&group.tests[0].replay))
}
