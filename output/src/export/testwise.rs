//! Teamscale's testwise coverage: each test's result, and the lines that it covers.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use suitescope_profile::{Outcome, Profile, Test};

use super::folder_and_name;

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
    let mut lines: BTreeMap<&str, BTreeMap<&str, Vec<u32>>> = BTreeMap::new();
    for call in &test.calls {
        let (folder, name) = folder_and_name(&profile.files[profile.method(call.method).file as usize]);
        let mut covered = profile.trace(call.trace).line_numbers().peekable();
        if covered.peek().is_some() {
            lines.entry(folder).or_default().entry(name).or_default().extend(covered);
        }
    }
    let file = |(file_name, lines)| File { file_name, covered_lines: ranges(lines) };
    let (class, name) = test.id.split_once('#').unwrap_or(("", &test.id));
    Entry {
        uniform_path: format!("{}/{}", class.replace(['.', ':'], "/"), name.replace('/', "\\/")),
        duration: test.duration_ns as f64 / 1e9,
        result: match test.outcome {
            Outcome::Pass => "PASSED",
            Outcome::Skip => "SKIPPED",
            Outcome::FailAe => "FAILURE",
            Outcome::FailRe | Outcome::FailCe | Outcome::Unfinished => "ERROR",
        },
        message: test.failure.as_ref().map(|failure| failure.stack_trace.as_str()),
        paths: lines
            .into_iter()
            .map(|(path, files)| Folder { path, files: files.into_iter().map(file).collect() })
            .collect(),
    }
}

/// `3-5,9`.
fn ranges(mut lines: Vec<u32>) -> String {
    lines.sort_unstable();
    lines.dedup();
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    lines.chunk_by(|one, next| one + 1 == *next).map(range).collect::<Vec<_>>().join(",")
}
