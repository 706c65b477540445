//! The steps from recordings to a profile.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;
use suitescope_profile::{Build, Profile, Run};
use suitescope_recording::ReadError;

use crate::coverage::inlined::cover_originals;
use crate::expects::settle_asserts;
use crate::inventory::{Earlier, Inventory};
use crate::jvm::RecordedJvm;
use crate::ledger::Ledger;
use crate::modules::Modules;
use crate::not_run::classes_not_run;
use crate::outcome::unfinished;
use crate::reads::Reads;
use crate::recorded::RecordedClasses;
use crate::replay::Replay;
use crate::rows::Rows;
use crate::shared::Shared;
use crate::supersede::drop_superseded;
use crate::times::Overheads;
use crate::unmeasured::Unmeasured;

/// How many recordings are in memory at a time, however many cores there are.
const READ_AT_ONCE: usize = 4;

/// What is known besides the recordings.
#[derive(Clone, Copy)]
pub enum Known<'k> {
    /// Modules are then inferred from the folders that classes came from.
    Nothing,
    /// The build that was just run. Its recordings are all of one build, so none is left out.
    Build(&'k Build),
    /// As `Build`, where the caller watched each JVM, and will itself say what became of those that ended early.
    Watched(&'k Build),
    /// The profile that some of these recordings gave before. It stands in for folders that have been cleaned since.
    Earlier(&'k Profile),
}

/// A recording that is cut or damaged is no error: it gives what it has, and the run is marked as incomplete.
pub fn collect(files: &[PathBuf], known: Known) -> Result<Profile, ReadError> {
    collect_part(files, known, &Profile::default())
}

/// As [`collect`], for a run of some of the tests that is to update `whole`. It keeps the variants that the others loaded.
pub fn collect_part(files: &[PathBuf], known: Known, whole: &Profile) -> Result<Profile, ReadError> {
    let mut jvms = read_outlines(files)?;
    let recordings = jvms.iter().map(|jvm| (jvm.file_name.clone(), jvm.committed)).collect();
    jvms.sort_by_key(|jvm| jvm.header.started_ms);

    let is_watched = matches!(known, Known::Watched(_));
    let is_one_build = matches!(known, Known::Build(_) | Known::Watched(_));
    let mut notices = if is_one_build { Vec::new() } else { drop_superseded(&mut jvms) };
    let was_rebuilt = !notices.is_empty();
    let (build, for_gone_roots) = match known {
        Known::Build(build) | Known::Watched(build) => (build.clone(), &[][..]),
        Known::Earlier(profile) if !was_rebuilt => (profile.run.build.clone(), &*profile.classes),
        Known::Earlier(_) | Known::Nothing => Default::default(),
    };
    let modules = Modules::of(build, &jvms);
    let earlier = Earlier { for_gone_roots, for_variants: &whole.classes };
    let inventory = Inventory::take(&modules, &jvms, earlier, &mut notices);

    let mut ledger = Ledger::open(&inventory, Unmeasured::of(&inventory, &modules, &jvms));
    let mut rows = Rows::new(&inventory);
    let mut shared = Shared::default();
    let mut overheads = Overheads::default();
    let mut reads = Reads::new(&modules);
    for (batch, jvms) in jvms.chunks_mut(READ_AT_ONCE).enumerate() {
        let activities = jvms.par_iter_mut().map(RecordedJvm::take_activity).collect::<Result<Vec<_>, _>>()?;
        for ((number, jvm), mut activity) in (batch * READ_AT_ONCE..).zip(jvms).zip(activities) {
            let mut replay = Replay::start(number, jvm, &activity, &inventory, &modules, is_watched);
            let (counts, scope_reads) = (std::mem::take(&mut activity.work), reads.translate(&activity.reads));
            let mut scopes = ledger.translate(&inventory, number, jvm, &activity.hits, counts, scope_reads);
            replay.timings = overheads.add(&activity, &replay);
            rows.add(&activity.events, &mut replay, &mut scopes, &mut ledger);
            shared.add(&activity, &replay, &mut scopes, &mut ledger);
            notices.append(&mut jvm.notices);
        }
    }
    notices.append(&mut ledger.notices);
    notices.append(&mut rows.notices);

    let not_run = classes_not_run(&inventory, &modules.build, rows.subjects(), &ledger.entered_test_classes());
    let mut incomplete: Vec<_> = jvms.iter().filter_map(|jvm| jvm.shortfall(is_watched)).collect();
    incomplete.append(&mut rows.gaps);
    let tests = rows.into_tests(&modules.build, &mut ledger);
    if !is_watched {
        incomplete.extend(unfinished(&tests));
    }

    let run = Run {
        build: modules.build,
        started_ms: jvms.first().map_or(0, |jvm| jvm.header.started_ms),
        receiver_cap: jvms.iter().map(|jvm| jvm.header.receivers).max().unwrap_or_default(),
        not_run,
        incomplete: sorted_and_distinct(incomplete),
        notices: sorted_and_distinct(notices),
        recordings,
        has_reads: !jvms.is_empty() && jvms.iter().all(|jvm| reads.are_all_in(jvm)),
        ..Run::default()
    };
    let (shared, overheads) = (shared.into_work(), overheads.into_sorted());
    let mut profile = Profile { run, tests, shared, overheads, ..inventory.into_profile() };
    ledger.finish(&mut profile);
    cover_originals(&mut profile);
    reads.finish(&mut profile);
    settle_asserts(&mut profile);
    Ok(profile)
}

/// In the order of the files. A lone recording is read whole, which spares the second reading.
fn read_outlines(files: &[PathBuf]) -> Result<Vec<RecordedJvm>, ReadError> {
    let classes = RecordedClasses::default();
    let mut jvms = Vec::with_capacity(files.len());
    for batch in files.chunks(READ_AT_ONCE) {
        let read = batch.par_iter().map(|file| RecordedJvm::read(file, &classes, files.len() == 1));
        jvms.extend(read.collect::<Result<Vec<_>, _>>()?);
    }
    Ok(jvms)
}

fn sorted_and_distinct(texts: Vec<String>) -> Vec<String> {
    BTreeSet::from_iter(texts).into_iter().collect()
}
