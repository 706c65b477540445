//! Gives the selection what it needs of a JDK, and holds it against a full run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use suitescope_builds::{Error, Jdk};
use suitescope_profile::{Build, Module, Profile, TestId};
use suitescope_selection::{Options, Selection};

use crate::results::Results;

/// `ignore` are globs on the files whose changes are no change.
pub fn select(old: &Profile, new: &Build, ignore: &[String]) -> Result<Selection, Error> {
    Ok(suitescope_selection::select(old, new, Options { ignore, jdk_home: &jdk_home, is_partial: false })?)
}

/// As [`select`], for a build whose later modules are not compiled yet.
pub(crate) fn select_so_far(old: &Profile, new: &Build, ignore: &[String]) -> Result<Selection, Error> {
    Ok(suitescope_selection::select(old, new, Options { ignore, jdk_home: &jdk_home, is_partial: true })?)
}

/// Notes in the profile what its tests depended on. `began` is before the first of them started.
pub(crate) fn stamp(profile: &mut Profile, began: SystemTime) {
    suitescope_selection::stamp(profile, began, &jdk_home);
}

fn jdk_home(module: &Module) -> Option<PathBuf> {
    module.java_home.clone().or_else(|| Some(Jdk::of(module).ok()?.home))
}

/// What selection would have made of the failures that a full run found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Audit {
    /// How many test methods fail that did not before.
    pub newly_failing: usize,
    /// Those of them that `impacted` would have left out; sorted.
    pub missed: Vec<TestId>,
}

/// `None` if the folder has no earlier profile to select by, or if that cannot be compared.
pub(crate) fn audit(results: &Results, fresh: &Profile, ignore: &[String]) -> Option<Audit> {
    let stored = results.stored()?;
    // With no failure there is nothing to miss, and the audit costs nothing.
    if !fresh.tests.iter().any(|test| test.outcome.is_failure()) {
        return Some(Audit::default());
    }
    let old = stored.load().ok()?;
    let selection = select(&old, &fresh.run.build, ignore).ok()?;
    let failures = old.tests.iter().filter(|row| row.outcome.is_failure());
    let failed_before: BTreeSet<_> = failures.map(|row| row.method_id()).collect();
    let failures =
        fresh.tests.iter().filter(|row| row.outcome.is_failure() && !failed_before.contains(row.method_id()));
    let newly_failing: BTreeMap<_, _> = failures.map(|row| (row.method_id(), row)).collect();
    let missed = newly_failing.iter().filter(|(_, row)| !selection.takes(fresh, row)).map(|(&id, _)| id.to_owned());
    Some(Audit { newly_failing: newly_failing.len(), missed: missed.collect() })
}
