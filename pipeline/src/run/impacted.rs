//! Runs only the tests that a change can reach, and carries the others' results over to the new build.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use suitescope_profile::{Costs, ModuleIndex, Profile, Test, TestId};
use suitescope_selection::{Reason, Unguided};

use super::choosing::Chooser;
use super::error::Error;
use super::outcomes::Outcomes;
use super::tools::Tools;
use super::verdict::{Recorded, Verdict};
use super::version::{Event, Request, run_version};
use crate::record::Recorder;
use crate::results;
use crate::select::{Rules, stamp};

/// In test methods.
#[derive(Clone, Debug)]
pub struct Saving {
    pub ran: usize,
    pub spared: usize,
    /// What the spared tests took when they were recorded, with the fixtures and start-up that only they need.
    pub spared_time: Duration,
    /// The largest first.
    pub reasons: Vec<ReasonCount>,
}

#[derive(Clone, Debug)]
pub struct ReasonCount {
    pub reason: Reason,
    pub tests: usize,
}

/// Saves the updated profile, and gives it. There is no saving where the old profile was no guide.
pub fn run_impacted(request: &Request, tools: &Tools) -> Result<(Recorded, Option<Saving>), Error> {
    let everything = |reason: String| {
        (request.on_event)(Event::Everything(reason));
        Ok((run_version(request, tools)?, None))
    };
    let old = match guide(request, tools)? {
        Ok(profile) => Arc::new(profile),
        Err(why) => return everything(why.to_string()),
    };
    let began = SystemTime::now();
    let rules = Rules::new(tools.results, request.ignore)?;
    let chooser = Chooser::new(&old, request, &rules, tools.builder.options());
    let record = || {
        let recorder = Recorder::for_part_of(&old, tools.results, tools.agent)?;
        request.record(Some(&|build, module| chooser.choose(build, module)), &recorder, tools)
    };
    let mut fresh = record()?;
    let lost = chooser.lost_classes(&fresh.profile);
    if !lost.is_empty() {
        // Some runners give their tests names that no filter on methods matches.
        chooser.choose_whole(lost);
        fresh = record()?;
        if let Some(class) = chooser.lost_classes(&fresh.profile).first() {
            return everything(format!("the build did not run the selected tests of {class}"));
        }
    }

    let selection = match chooser.selection_of(&fresh.profile.run.build) {
        Some(selection) => selection,
        None => Arc::new(rules.select(&old, &fresh.profile.run.build)?),
    };
    let ran = methods_in(&fresh.profile);
    let is_kept = |row: &Test| chooser.spared(row);
    let spared_time = Costs::of(&old).spared(is_kept);
    let fresh_rows: HashSet<_> = fresh.profile.tests.iter().map(|row| unprefixed_row(&fresh.profile, row)).collect();
    let mut profile = selection.update(&old, fresh.profile, is_kept);
    if profile.tests.is_empty() {
        return everything("none of the recorded tests is left".into());
    }
    // The recordings hold only a part of this profile, so it must never be collected anew from them.
    profile.run.recordings.clear();
    // Where no test had to run, no JVM has told these.
    profile.run.receiver_cap = old.run.receiver_cap;
    profile.run.started_ms = profile.run.started_ms.max(old.run.started_ms);
    stamp(&mut profile, began);
    tools.results.replace(&profile, &[])?;
    let outcomes =
        Outcomes::remember(tools.results, &profile, |row| fresh_rows.contains(&unprefixed_row(&profile, row)));

    let spared = methods_in(&profile).saturating_sub(ran);
    let saving = Saving { ran, spared, spared_time, reasons: counted(chooser.reasons()) };
    let has_failure = profile.tests.iter().any(|test| test.outcome.is_failure());
    let verdict = if has_failure { Verdict::Failed } else { fresh.verdict };
    Ok((Recorded { profile, verdict, audit: None, outcomes }, selection.unguided.is_none().then_some(saving)))
}

/// The folder's profile, or why it cannot say which tests to run.
fn guide(request: &Request, tools: &Tools) -> Result<Result<Profile, Unguided>, Error> {
    let old = match tools.results.profile().and_then(|file| Ok(file.load()?)) {
        Err(results::Error::NoProfile(_)) => return Ok(Err(Unguided::Missing)),
        Err(results::Error::Store(error)) => return Ok(Err(Unguided::Unreadable(error.to_string()))),
        other => other?,
    };
    if old.run.receiver_cap != request.options.receivers {
        return Ok(Err(Unguided::OtherReceivers(old.run.receiver_cap)));
    }
    Ok(Unguided::of(&old).map_or(Ok(old), Err))
}

/// A partial run may lack the twin for which an id gets its module.
fn unprefixed_row(profile: &Profile, row: &Test) -> (ModuleIndex, TestId) {
    (row.module, profile.unprefixed(row.module, &row.id).to_owned())
}

fn methods_in(profile: &Profile) -> usize {
    profile.tests.iter().map(|test| (test.module, test.method_id())).collect::<HashSet<_>>().len()
}

/// The largest first, and ties by their words.
fn counted(reasons: impl IntoIterator<Item = Reason>) -> Vec<ReasonCount> {
    let mut counts = HashMap::<Reason, usize>::new();
    for reason in reasons {
        *counts.entry(reason).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().map(|(reason, tests)| ReasonCount { reason, tests }).collect();
    counts.sort_by_cached_key(|count| (Reverse(count.tests), count.reason.to_string()));
    counts
}
