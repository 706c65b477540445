//! The parts `files` and `source/N`: each source file's totals, text and lines.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use suitescope_profile::{FileCoverage, LineCoverage, Profile, Role, SourceFile};
use suitescope_source::{Error, RecordedSources};

use super::html::Part;
use super::totals::Totals;
use crate::read::Unmeasured;

pub(super) struct Files<'p> {
    /// In the profile's order.
    pub rows: Vec<FileRow<'p>>,
    pub parts: Vec<Part>,
    /// Why each file that has no text could not be read.
    pub problems: Vec<Error>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct FileRow<'p> {
    /// Its path, after `MODULE:` where two modules hold the same path.
    pub key: String,
    path: &'p str,
    role: FileRole,
    /// How many of its methods have no coverage figures.
    unmeasured: usize,
    #[serde(flatten)]
    totals: Totals,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum FileRole {
    Program,
    Test,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Source<'a> {
    /// Only ever the text that was recorded, since the lines would not fit any other.
    text: Option<&'a str>,
    /// Why there is no text.
    problem: Option<String>,
    lines: Vec<LineRow>,
    unmeasured: Vec<Unmeasured<'a>>,
}

/// A line's number, its covered and total instructions, and its covered and total branches. Names would outweigh them.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LineRow(u32, u64, u64, u64, u64);

struct PackedFile<'p> {
    row: FileRow<'p>,
    source: Part,
    problem: Option<Error>,
}

impl<'p> Files<'p> {
    pub fn read(profile: &'p Profile) -> Self {
        let sources = RecordedSources::new(&profile.run.build, &profile.files);
        let numbered = profile.files.par_iter().zip(keys(profile)).enumerate();
        let packed: Vec<_> = numbered.map(|(index, (file, key))| pack(profile, &sources, index, file, key)).collect();

        let mut files = Self { rows: Vec::new(), parts: Vec::new(), problems: Vec::new() };
        for file in packed {
            files.rows.push(file.row);
            files.parts.push(file.source);
            files.problems.extend(file.problem);
        }
        files.parts.push(Part::json("files", &files.rows));
        files
    }
}

impl FileRow<'_> {
    pub fn missed_lines(&self) -> u64 {
        self.totals.lines.total - self.totals.lines.covered
    }
}

/// What each file goes by in a URL.
fn keys(profile: &Profile) -> Vec<String> {
    let mut files_with_path = FxHashMap::<&str, usize>::default();
    for file in &profile.files {
        *files_with_path.entry(&file.path).or_default() += 1;
    }
    let keys = profile.files.iter().map(|file| match profile.run.build.modules.get(file.module as usize) {
        Some(module) if files_with_path[file.path.as_str()] > 1 => format!("{}:{}", module.name, file.path),
        _ => file.path.clone(),
    });
    keys.collect()
}

fn pack<'p>(
    profile: &Profile,
    sources: &RecordedSources,
    index: usize,
    file: &'p SourceFile,
    key: String,
) -> PackedFile<'p> {
    let methods: Vec<_> = file.methods.iter().map(|&method| profile.method(method)).collect();
    let coverage = FileCoverage::of(methods.iter().copied());
    let text = sources.text(file);
    let source = Source {
        text: text.as_deref().ok(),
        problem: text.as_ref().err().map(|error| explain(file, error)),
        lines: coverage.lines.iter().map(|(&number, &line)| LineRow::new(number, line)).collect(),
        unmeasured: methods.into_iter().filter_map(Unmeasured::of).collect(),
    };
    let role = if file.role == Role::Program { FileRole::Program } else { FileRole::Test };
    PackedFile {
        row: FileRow {
            key,
            path: &file.path,
            role,
            unmeasured: source.unmeasured.len(),
            totals: coverage.totals.into(),
        },
        source: Part::json(&format!("source/{index}"), &source),
        problem: text.err(),
    }
}

impl LineRow {
    fn new(number: u32, LineCoverage { instructions, branches }: LineCoverage) -> Self {
        Self(number, instructions.covered, instructions.total, branches.covered, branches.total)
    }
}

/// Stands in the page where the text would.
fn explain(file: &SourceFile, error: &Error) -> String {
    let path = &file.path;
    match (error, &file.found) {
        (Error::Edited(_), _) => {
            format!("{path} has been edited since the run, so its lines may have moved. Run the tests again to see it.")
        }
        (Error::Missing(_), Some(_)) => format!("{path} has been moved or deleted since the run."),
        (Error::Missing(_), None) => format!("{path} was not found in any source folder or jar of the build."),
        _ => format!("{path} could not be read: {error}."),
    }
}
