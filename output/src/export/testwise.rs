//! Teamscale's testwise coverage: each test's result, and the lines that it covers.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use suitescope_profile::{Outcome, Profile, Test};

use super::measured::{file_name, package_folder};
use crate::text::line_ranges;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'p> {
    uniform_path: String,
    /// In seconds.
    duration: f64,
    result: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'p str>,
    paths: Vec<Folder<'p>>,
}

#[derive(Serialize)]
struct Folder<'p> {
    path: &'p str,
    files: Vec<File<'p>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct File<'p> {
    file_name: &'p str,
    covered_lines: String,
}

/// Writes one test at a time, since the whole can be far larger than the profile.
pub(super) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\"tests\":[")?;
    for (index, test) in profile.tests.iter().enumerate() {
        writeln!(out, "{}", if index > 0 { "," } else { "" })?;
        out.write_all(&serde_json::to_vec(&entry(profile, test))?)?;
    }
    writeln!(out, "\n]}}")
}

fn entry<'p>(profile: &'p Profile, test: &'p Test) -> Entry<'p> {
    // A slash parts the path's segments, so one in the test's own name is escaped.
    let uniform_path = format!("{}/{}", test.id.owner().replace(['.', ':'], "/"), test.id.member().replace('/', "\\/"));
    Entry {
        uniform_path,
        duration: test.duration_ns as f64 / 1e9,
        result: match test.outcome {
            Outcome::Pass => "PASSED",
            Outcome::Skip => "SKIPPED",
            Outcome::FailAe => "FAILURE",
            Outcome::FailRe | Outcome::FailCe | Outcome::Unfinished => "ERROR",
        },
        message: test.failure.as_ref().map(|failure| failure.stack_trace.as_str()),
        paths: covered_folders(profile, test),
    }
}

fn covered_folders<'p>(profile: &'p Profile, test: &Test) -> Vec<Folder<'p>> {
    let mut lines_by_folder_and_file: BTreeMap<&str, BTreeMap<&str, Vec<u32>>> = BTreeMap::new();
    for call in &test.calls {
        let file = &profile.files[profile.method(call.method).file as usize];
        let trace = profile.trace(call.trace);
        if trace.line_numbers().next().is_some() {
            let folder = lines_by_folder_and_file.entry(package_folder(file)).or_default();
            folder.entry(file_name(file)).or_default().extend(trace.line_numbers());
        }
    }
    let folders = lines_by_folder_and_file.into_iter().map(|(path, files)| Folder {
        path,
        files: files.into_iter().map(|(name, lines)| File::new(name, lines)).collect(),
    });
    folders.collect()
}

impl<'p> File<'p> {
    fn new(file_name: &'p str, mut lines: Vec<u32>) -> Self {
        lines.sort_unstable();
        lines.dedup();
        Self { file_name, covered_lines: line_ranges(&lines).join(",") }
    }
}
