//! Turns recordings into a profile: it gives raw facts their ids, outcomes, lines and branches.

mod agree;
mod attempts;
mod cases;
mod coverage;
mod inventory;
mod jvm;
mod modules;
mod names;
mod outcome;
mod rows;
mod supersede;
mod work;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;
use suitescope_profile::{Build, Outcome, Profile, Run, Test};
use suitescope_recording::{ReadError, Recording};

pub use crate::agree::{Differences, hold_against};
pub use crate::coverage::count_lines;
use crate::inventory::Inventory;
use crate::jvm::JvmRun;
use crate::modules::Modules;
pub use crate::outcome::outcome_of_trace;
use crate::rows::Rows;
use crate::work::Ledger;

/// What is known besides the recordings.
#[derive(Clone, Copy)]
pub enum Known<'k> {
    Nothing,
    /// The build that was just run. Its recordings are all of one build, so none is left out.
    Build(&'k Build),
    /// As `Build`, where the caller watched each JVM, and will itself say what became of those that ended early.
    Watched(&'k Build),
    /// The profile that some of these recordings gave before. It stands in for folders that have been cleaned since.
    Earlier(&'k Profile),
}

pub fn collect(files: &[PathBuf], known: Known) -> Result<Profile, ReadError> {
    let recordings: Vec<Recording> = files.par_iter().map(|file| Recording::open(file)).collect::<Result<_, _>>()?;
    let name = |file: &PathBuf| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut runs: Vec<_> =
        files.par_iter().zip(&recordings).map(|(file, data)| JvmRun::read(name(file), data)).collect();
    runs.sort_by_key(|run| run.jvm.started_ms);

    let is_one_build = matches!(known, Known::Build(_) | Known::Watched(_));
    let mut notices = if is_one_build { Vec::new() } else { supersede::drop_superseded(&mut runs) };
    let (build, earlier_classes) = match known {
        Known::Build(build) | Known::Watched(build) => (build.clone(), &[][..]),
        Known::Earlier(profile) if notices.is_empty() => (profile.run.build.clone(), &*profile.classes),
        _ => Default::default(),
    };
    let modules = Modules::of(build, &runs);
    let inventory = Inventory::take(&modules, &runs, earlier_classes, &mut notices);
    let mut ledger = Ledger::open(&inventory, &runs);
    let entered = ledger.entered_classes();
    notices.append(&mut ledger.notices);

    let mut rows = Rows::new(&inventory, &modules, &mut ledger);
    rows.is_watched = matches!(known, Known::Watched(_));
    for (number, run) in runs.iter_mut().enumerate() {
        rows.replay(number, run);
        notices.append(&mut run.notices);
    }
    notices.append(&mut rows.notices);
    let is_watched = matches!(known, Known::Watched(_));
    let mut incomplete: Vec<_> = runs.iter().filter_map(|run| run.shortfall(is_watched)).collect();
    incomplete.append(&mut rows.gaps);
    let not_run = rows.not_run(|class| entered.contains(&class));
    let (tests, shared) = rows.finish();
    incomplete.extend(unfinished(&tests).filter(|_| !is_watched));

    let run = Run {
        inputs: Vec::new(),
        build: modules.build,
        started_ms: runs.first().map_or(0, |run| run.jvm.started_ms),
        receiver_cap: runs.iter().map(|run| run.jvm.receivers).max().unwrap_or_default(),
        not_run,
        incomplete: BTreeSet::from_iter(incomplete).into_iter().collect(),
        notices: BTreeSet::from_iter(notices).into_iter().collect(),
        recordings: files.iter().zip(&recordings).map(|(file, data)| (name(file), data.committed())).collect(),
    };
    let mut profile = Profile { run, tests, shared, ..inventory.into_profile() };
    ledger.finish(&mut profile);
    Ok(profile)
}

/// The reasons why a run with these tests is incomplete.
pub fn unfinished<'t>(tests: impl IntoIterator<Item = &'t Test>) -> impl Iterator<Item = String> {
    let unfinished = tests.into_iter().filter(|test| test.outcome == Outcome::Unfinished);
    unfinished.map(|test| format!("the JVM ended during {}", test.id))
}
