//! The one check that every project goes through.

use std::collections::{BTreeMap, BTreeSet};

use crate::project::{Edit, Settings};
use crate::reports::{self, Reported};
use crate::results::{self, Coverage, Evolution, Summary, Test, Tests};
use crate::scratch::{Counted, Scratch};
use crate::tally::{self, Tally, Verdict};

/// Each way in which suitescope differs from the project's build. An error means that there was nothing to compare.
pub fn differences(scratch: &Scratch, settings: &Settings) -> Result<Vec<String>, String> {
    let reported = plain_build(scratch, settings)?;

    let mut differences = run(scratch, settings)?;
    let Tests { tests, not_run } = results::parse("tests", &scratch.read_with("tests"))?;
    differences.extend(tally::differences(&reported, &tests));
    differences.extend(not_run.iter().map(|class| format!("`tests` lists {class} as not run")));
    differences.extend(missed_lines(scratch, settings)?);
    if settings.evolve {
        differences.extend(evolve(scratch, &tests).unwrap_or_else(|error| vec![error]));
    }
    if let Some(edit) = &settings.edit {
        let found = impacted(scratch, edit, settings.failing).unwrap_or_else(|error| vec![error]);
        differences.extend(found.iter().map(|difference| format!("after the edit, {difference}")));
    }
    Ok(differences)
}

/// The tests in the reports of a build without suitescope.
fn plain_build(scratch: &Scratch, settings: &Settings) -> Result<Vec<Reported>, String> {
    let done = scratch.plain_build();
    let reported = reports::read(&scratch.folder());
    let total = Tally::of(&reported);
    if total.tests == 0 || total.failed != settings.failing {
        let expected = settings.failing;
        return Err(format!("the plain build has {total}, but {expected} must fail:\n{}{}", done.stdout, done.stderr));
    }
    Ok(reported)
}

/// Records the profile, and checks what `run` itself says.
fn run(scratch: &Scratch, settings: &Settings) -> Result<Vec<String>, String> {
    let done = scratch.build_with(&["run"]);
    let Summary { incomplete, .. } = results::parse("run", &done)?;
    let mut differences: Vec<_> = incomplete.iter().map(|reason| format!("`run` is incomplete: {reason}")).collect();
    let expected = if settings.failing > 0 { 3 } else { 0 };
    if done.code != expected {
        differences.push(format!("`run` exits with {}, not {expected}", done.code));
    }
    Ok(differences)
}

/// Makes the edit, and holds `run --impacted` and the profile that it updates against the plain build.
fn impacted(scratch: &Scratch, edit: &Edit, failing_before: usize) -> Result<Vec<String>, String> {
    scratch.apply(edit);
    let Counted { done, starts } = scratch.build_counting(&["run", "--impacted"]);
    let Summary { incomplete, impacted } = results::parse("run --impacted", &done)?;
    let Tests { tests, .. } = results::parse("tests", &scratch.read_with("tests"))?;

    reports::remove(&scratch.folder());
    let plain = scratch.plain_build();
    let reported = reports::read(&scratch.folder());
    let total = Tally::of(&reported);
    if total.failed <= failing_before {
        return Err(format!("the plain build has {total}, but more must fail:\n{}{}", plain.stdout, plain.stderr));
    }

    let mut differences = tally::differences(&reported, &tests);
    differences.extend(incomplete.iter().map(|reason| format!("`run --impacted` is incomplete: {reason}")));
    if done.code != 3 {
        differences.push(format!("`run --impacted` exits with {}, not 3", done.code));
    }
    if starts != 1 {
        differences.push(format!("`run --impacted` starts the build tool {starts} times"));
    }
    let spared = impacted.map_or(0, |saving| saving.spared);
    if spared < edit.spares {
        differences.push(format!("`run --impacted` spares {spared} tests, not {}:\n{}", edit.spares, done.stderr));
    }
    Ok(differences)
}

fn missed_lines(scratch: &Scratch, settings: &Settings) -> Result<Vec<String>, String> {
    let Coverage { files } = results::parse("coverage", &scratch.read_with("coverage"))?;
    let mut differences = Vec::new();
    for (name, lines) in &settings.covered {
        let is_covered = |line| files.iter().any(|file| file.file == *name && file.covered_lines.contains(line));
        let missed: Vec<_> = lines.iter().filter(|line| !is_covered(*line)).collect();
        if !missed.is_empty() {
            differences.push(format!("{name}: lines {missed:?} ran, and are not covered"));
        }
    }
    Ok(differences)
}

/// Holds suitescope's runner against the build. `evolve` has a row for each method, and the reports do not tell which
/// cases make a method. So `recorded`, which has been held against them, stands in for the reports.
fn evolve(scratch: &Scratch, recorded: &[Test]) -> Result<Vec<String>, String> {
    let done = scratch.build_with(&["evolve", ".", "."]);
    let Evolution { pairs: [pair] } = results::parse("evolve", &done)?;
    if done.code != 0 {
        return Err(format!("`evolve` exits with {}: {}", done.code, pair.error.unwrap_or(done.stderr)));
    }
    let under_build = by_method(recorded);
    let under_runner: BTreeMap<_, _> = (pair.tests.iter())
        .filter_map(|test| Some((test.id.as_str(), results::verdict(test.outcomes.new_on_new.as_ref()?))))
        .collect();

    let word = |verdict: Option<&Verdict>| verdict.map_or("is absent", |verdict| verdict.word());
    let mut differences = Vec::new();
    for method in under_build.keys().chain(under_runner.keys()).collect::<BTreeSet<_>>() {
        let (build, runner) = (under_build.get(method), under_runner.get(method));
        if build != runner {
            differences.push(format!("{method} {} under `run`, and {} under `evolve`", word(build), word(runner)));
        }
    }
    Ok(differences)
}

/// Each test method's worst verdict over its cases.
fn by_method(tests: &[Test]) -> BTreeMap<&str, Verdict> {
    let mut methods = BTreeMap::new();
    for test in tests {
        let worst = methods.entry(test.method()).or_insert(Verdict::Skipped);
        *worst = test.verdict().max(*worst);
    }
    methods
}
