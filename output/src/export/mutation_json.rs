//! The mutation-testing-report-schema, which Stryker's viewer and dashboard read.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use suitescope_mutants::{Judged, Mutation, Status};
use suitescope_profile::Profile;

use super::lines::Lines;
use super::measured::{in_folder, path_from};
use super::mutated::MutatedFile;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    schema_version: &'static str,
    framework: Value,
    thresholds: Value,
    files: BTreeMap<String, File<'a>>,
    /// By class, which the schema allows in place of a path.
    test_files: BTreeMap<&'a str, TestFile<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    language: &'a str,
    source: Cow<'a, str>,
    mutants: Vec<Mutant<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Mutant<'a> {
    id: &'a str,
    mutator_name: &'static str,
    description: &'a str,
    location: Location,
    status: &'static str,
    #[serde(serialize_with = "as_ids")]
    covered_by: &'a [u32],
    #[serde(serialize_with = "as_ids")]
    killed_by: &'a [u32],
}

/// Up to, and without, its end.
#[derive(Serialize)]
struct Location {
    start: Position,
    end: Position,
}

/// Both count from 1.
#[derive(Serialize)]
struct Position {
    line: u32,
    column: usize,
}

#[derive(Default, Serialize)]
struct TestFile<'a> {
    tests: Vec<Test<'a>>,
}

#[derive(Serialize)]
struct Test<'a> {
    id: String,
    name: &'a str,
}

pub(super) fn write(
    profile: &Profile,
    mutation: &Mutation,
    files: &[MutatedFile],
    base: &Path,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut test_files = BTreeMap::<_, TestFile>::new();
    for (number, id) in mutation.tests.iter().enumerate() {
        test_files.entry(id.owner()).or_default().tests.push(Test { id: number.to_string(), name: id });
    }
    let mut by_key = BTreeMap::new();
    for file in files {
        let mut key = key_of(profile, file, base);
        if by_key.contains_key(&key) {
            // Two modules hold the path, and neither in a folder.
            let module = profile.run.build.modules.get(file.module as usize);
            key = format!("{}/{key}", module.map_or("", |module| &module.name));
        }
        by_key.insert(key, File::new(file));
    }
    let report = Report {
        schema_version: "2",
        framework: json!({"name": "suitescope", "version": env!("CARGO_PKG_VERSION")}),
        // They only colour the viewer's figures.
        thresholds: json!({"high": 80, "low": 60}),
        files: by_key,
        test_files,
    };
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}

fn key_of(profile: &Profile, file: &MutatedFile, base: &Path) -> String {
    let place = file.index.and_then(|index| in_folder(&profile.files[index as usize]));
    path_from(base, place, file.path)
}

impl<'a> File<'a> {
    fn new(file: &'a MutatedFile) -> Self {
        let source = match &file.text {
            // A viewer may not take a lone carriage return for the end of a line.
            Ok(text) if text.contains('\r') => text.replace("\r\n", "\n").replace('\r', "\n").into(),
            Ok(text) => text.into(),
            // The schema demands a source, and a viewer draws a mutant only on a line that exists.
            Err(_) => {
                let last_line = file.mutants.iter().map(|judged| judged.mutant.line).max().unwrap_or(0);
                Cow::Owned("\n".repeat(last_line.max(1) as usize))
            }
        };
        let lines = Lines::of(&source);
        let mutants = file.mutants.iter().map(|judged| Mutant::new(judged, &lines)).collect();
        let language = match file.path.rsplit_once('.') {
            Some((_, "kt")) => "kotlin",
            Some((_, extension)) => extension,
            None => "java",
        };
        Self { language, source, mutants }
    }
}

impl<'a> Mutant<'a> {
    fn new(Judged { mutant, status, killed_by, reached_by }: &'a Judged, lines: &Lines) -> Self {
        Self {
            id: &mutant.id,
            mutator_name: mutant.operator.as_str(),
            description: &mutant.change,
            location: Location::of_line(mutant.line.max(1), lines),
            status: match status {
                Status::Killed => "Killed",
                Status::TimedOut => "Timeout",
                Status::Survived => "Survived",
                Status::NotCovered => "NoCoverage",
            },
            covered_by: reached_by,
            killed_by,
        }
    }
}

impl Location {
    /// Bytecode knows no columns, so a mutant spans its line's text. Viewers count as JavaScript does.
    fn of_line(line: u32, lines: &Lines) -> Self {
        let text = lines.get(line).trim_end();
        let after = |start: &str| Position { line, column: start.encode_utf16().count() + 1 };
        Self { start: after(&text[..text.len() - text.trim_start().len()]), end: after(text) }
    }
}

/// A test's number stands for it, since its name would be most of the file.
fn as_ids<S: Serializer>(numbers: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(numbers.iter().map(u32::to_string))
}
