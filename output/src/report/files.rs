//! The parts `files` and `source/N`: each source file's totals, text and lines.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use suitescope_profile::{FileCoverage, Profile, Role, SourceFile, Totals};
use suitescope_source::{Error, RecordedSources};

use super::html::Part;

pub(super) struct Files<'p> {
    pub rows: Vec<FileRow<'p>>,
    pub parts: Vec<Part>,
    pub problems: Vec<Error>,
}

#[derive(Serialize)]
pub(super) struct FileRow<'p> {
    /// Its path, after `MODULE:` where two modules hold the same path.
    key: String,
    path: &'p str,
    role: &'static str,
    #[serde(flatten)]
    pub totals: Totals,
    unmeasured: usize,
}

#[derive(Serialize)]
struct Source<'a> {
    /// Only ever the text that was recorded, since the lines would not fit any other.
    text: Option<&'a str>,
    problem: Option<String>,
    /// A line's number, then its covered and total instructions, and its covered and total branches.
    lines: Vec<[u64; 5]>,
    unmeasured: Vec<Unmeasured<'a>>,
}

#[derive(Serialize)]
struct Unmeasured<'p> {
    method: &'p str,
    reason: &'p str,
}

impl<'p> Files<'p> {
    pub fn read(profile: &'p Profile) -> Self {
        let sources = RecordedSources::new(&profile.run.build, &profile.files);
        let mut holders = FxHashMap::<&str, usize>::default();
        for file in &profile.files {
            *holders.entry(&file.path).or_default() += 1;
        }
        let pack = |(index, file): (usize, &'p SourceFile)| {
            let text = sources.text(file);
            let (source, totals) = Source::new(profile, file, &text);
            let key = match profile.run.build.modules.get(file.module as usize) {
                Some(module) if holders[file.path.as_str()] > 1 => format!("{}:{}", module.name, file.path),
                _ => file.path.clone(),
            };
            let role = if file.role == Role::Program { "program" } else { "test" };
            let row = FileRow { key, path: &file.path, role, totals, unmeasured: source.unmeasured.len() };
            (row, (Part::json(&format!("source/{index}"), &source), text.err()))
        };
        let (rows, (mut parts, problems)): (Vec<_>, (Vec<_>, Vec<_>)) =
            profile.files.par_iter().enumerate().map(pack).unzip();
        parts.push(Part::json("files", &rows));
        Self { rows, parts, problems: problems.into_iter().flatten().collect() }
    }
}

impl<'a> Source<'a> {
    fn new(profile: &'a Profile, file: &SourceFile, text: &'a Result<String, Error>) -> (Self, Totals) {
        let methods = file.methods.iter().map(|&index| profile.method(index));
        let coverage = FileCoverage::of(methods.clone());
        let lines = coverage.lines.iter().map(|(&number, line)| {
            let (instructions, branches) = (line.instructions, line.branches);
            [number.into(), instructions.covered, instructions.total, branches.covered, branches.total]
        });
        let unmeasured =
            methods.filter_map(|method| Some(Unmeasured { method: &method.id, reason: method.unmeasured.as_ref()? }));
        let source = Self {
            text: text.as_deref().ok(),
            problem: text.as_ref().err().map(|error| explain(file, error)),
            lines: lines.collect(),
            unmeasured: unmeasured.collect(),
        };
        (source, coverage.totals)
    }
}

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
