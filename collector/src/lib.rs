//! Turns recordings into a profile: it gives raw facts their ids, outcomes, lines and branches.

mod agree;
mod attempts;
mod cases;
mod coverage;
mod inventory;
mod jvm;
pub mod merge;
pub mod mishaps;
mod modules;
mod names;
mod outcome;
mod recorded;
mod rows;
mod supersede;
mod unmeasured;
mod work;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;
use suitescope_profile::{Build, Outcome, Profile, Run, Test};
use suitescope_recording::ReadError;

pub use crate::agree::{Differences, hold_against};
use crate::inventory::Inventory;
use crate::jvm::JvmRun;
use crate::modules::Modules;
use crate::recorded::RecordedClasses;
use crate::rows::Rows;
use crate::unmeasured::Unmeasured;
use crate::work::Ledger;

/// How many recordings are in memory at a time, however many cores there are.
const READ_AT_ONCE: usize = 4;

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
    let mut runs = read_outlines(files)?;
    let recordings = runs.iter().map(|run| (run.file_name.clone(), run.committed)).collect();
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
    let mut ledger = Ledger::open(&inventory, Unmeasured::of(&inventory, &modules, &runs));

    let mut rows = Rows::new(&inventory, &modules, &mut ledger);
    rows.is_watched = matches!(known, Known::Watched(_));
    for (batch, runs) in runs.chunks_mut(READ_AT_ONCE).enumerate() {
        runs.par_iter_mut().try_for_each(JvmRun::load_activity)?;
        for (number, run) in (batch * READ_AT_ONCE..).zip(runs) {
            rows.ledger.turn_to(&inventory, number, run);
            rows.replay(number, run);
            run.drop_activity();
            notices.append(&mut run.notices);
        }
    }
    let entered = rows.ledger.entered_classes();
    notices.append(&mut rows.ledger.notices);
    notices.append(&mut rows.notices);
    let is_watched = matches!(known, Known::Watched(_));
    let mut incomplete: Vec<_> = runs.iter().filter_map(|run| run.shortfall(is_watched)).collect();
    incomplete.append(&mut rows.gaps);
    let not_run = rows.not_run(|class| entered.contains(&class));
    let (tests, shared) = rows.finish();
    incomplete.extend(unfinished(&tests).filter(|_| !is_watched));

    let run = Run {
        inputs: Vec::new(),
        is_amended: false,
        has_reads: false,
        build: modules.build,
        started_ms: runs.first().map_or(0, |run| run.jvm.started_ms),
        receiver_cap: runs.iter().map(|run| run.jvm.receivers).max().unwrap_or_default(),
        not_run,
        incomplete: BTreeSet::from_iter(incomplete).into_iter().collect(),
        notices: BTreeSet::from_iter(notices).into_iter().collect(),
        recordings,
    };
    let mut profile = Profile { run, tests, shared, ..inventory.into_profile() };
    ledger.finish(&mut profile);
    Ok(profile)
}

/// In the order of the files. A lone recording is read whole, which spares the second reading.
fn read_outlines(files: &[PathBuf]) -> Result<Vec<JvmRun>, ReadError> {
    let classes = RecordedClasses::default();
    let read = |file: &PathBuf| JvmRun::read(file, &classes, files.len() == 1);
    let mut runs = Vec::with_capacity(files.len());
    for batch in files.chunks(READ_AT_ONCE) {
        runs.extend(batch.par_iter().map(read).collect::<Result<Vec<_>, _>>()?);
    }
    Ok(runs)
}

/// The reasons why a run with these tests is incomplete.
fn unfinished<'t>(tests: impl IntoIterator<Item = &'t Test>) -> impl Iterator<Item = String> {
    let unfinished = tests.into_iter().filter(|test| test.outcome == Outcome::Unfinished);
    unfinished.map(|test| format!("the JVM ended during {}", test.id))
}
