//! Reads the build tool's own results, which our extension or init script noted as each task ended.

use std::collections::HashMap;
use std::path::Path;

use suitescope_notes::Note;
use suitescope_profile::{Failure, ModuleIndex, ReportedTest, Status, ToolReports};

use super::report::Report;
use super::tool::Tool;
use crate::Result;
use crate::error::At;

/// Inside the folder of notes. They are kept apart, since the agent reads the others.
const FOLDER: &str = "results";

/// What a profile can be checked against, and where it cannot.
#[derive(Debug, Default)]
pub struct Results {
    pub reports: ToolReports,
    pub notices: Vec<String>,
}

/// `notes` is the folder that the report came from.
pub(super) fn read(notes: &Path, report: &Report, tool: Tool) -> Result<Results> {
    let folder = notes.join(FOLDER);
    let notes = if folder.exists() { suitescope_notes::read(&folder).at(&folder)? } else { Vec::new() };
    let mut results = Results::default();
    results.reports.tool = tool.name();
    for note in &notes {
        let Some(module) = report.projects.iter().position(|project| project.folder() == note.folder()) else {
            continue;
        };
        for reason in note.all("unchecked") {
            let name = &report.build.modules[module].name;
            results
                .notices
                .push(format!("the tests of {name} were not checked against {}'s results: {reason}", tool.name()));
            results.reports.unchecked.push(module as ModuleIndex);
        }
        results.reports.tests.extend(tests_of(note, module as ModuleIndex));
    }
    Ok(results)
}

fn tests_of(note: &Note, module: ModuleIndex) -> Vec<ReportedTest> {
    let tests = note.all("result").filter_map(|line| parse(line, module));
    if note.is("reruns") { last_attempts(tests) } else { tests.collect() }
}

/// Gradle hears of every attempt. One that ran takes the place of a failure before it.
fn last_attempts(attempts: impl Iterator<Item = ReportedTest>) -> Vec<ReportedTest> {
    let mut tests = Vec::<ReportedTest>::new();
    let mut positions = HashMap::new();
    for attempt in attempts {
        let position = *positions.entry((attempt.class.clone(), attempt.name.clone())).or_insert(tests.len());
        match tests.get_mut(position) {
            Some(earlier) if earlier.status == Status::Failed && attempt.status != Status::Skipped => {
                *earlier = attempt
            }
            Some(earlier) if attempt.status > earlier.status => *earlier = attempt,
            Some(_) => {}
            None => tests.push(attempt),
        }
    }
    tests
}

/// Its status, suite, class and name, and the type and message of what it threw, with tabs between.
fn parse(line: &str, module: ModuleIndex) -> Option<ReportedTest> {
    let [status, suite, class, name, thrown, message] = line.splitn(6, '\t').collect::<Vec<_>>()[..] else {
        return None;
    };
    let status = match status {
        "passed" => Status::Passed,
        "skipped" => Status::Skipped,
        _ => Status::Failed,
    };
    let failure = (status == Status::Failed && !thrown.is_empty()).then(|| Failure {
        kind: thrown.into(),
        message: (!message.is_empty()).then(|| message.into()),
        stack_trace: format!("{thrown}: {message}"),
    });
    Some(ReportedTest { module, suite: suite.into(), class: class.into(), name: name.into(), status, failure })
}

#[cfg(test)]
mod tests {
    use Status::*;

    use super::*;

    fn check(reruns: bool, attempts: &[&str], expected: &[Status]) {
        let lines: String = attempts.iter().map(|status| format!("result\t{status}\tA\tA\tb\t\t\n")).collect();
        let tests = tests_of(&Note::parse(&format!("reruns\t{reruns}\n{lines}")), 0);
        assert_eq!(tests.iter().map(|test| test.status).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_retry_takes_the_place_of_a_failure_unless_it_is_skipped() {
        check(true, &["failed", "failed", "passed"], &[Passed]);
        check(true, &["failed", "skipped"], &[Failed]);
        check(true, &["passed", "failed"], &[Failed]);
    }

    #[test]
    fn without_retries_every_run_counts() {
        check(false, &["failed", "passed"], &[Failed, Passed]);
    }
}
