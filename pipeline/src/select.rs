//! Gives the selection what it needs of a JDK, and holds it against a full run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use suitescope_builds::{Error, Jdk};
use suitescope_order::{Findings, Kind, Need};
use suitescope_profile::{Build, Module, Profile, TestId};
use suitescope_selection::{Options, Selection};

use crate::results::{self, Kept, Results};

/// What selection goes by, beyond the profile.
pub struct Rules<'a> {
    /// Globs on the files whose changes are no change.
    ignore: &'a [String],
    flaky: Findings,
}

impl<'a> Rules<'a> {
    pub fn new(results: &Results, ignore: &'a [String]) -> Result<Self, results::Error> {
        Ok(Self { ignore, flaky: Findings::load(results.dir())?.unwrap_or_default() })
    }

    pub fn select(&self, old: &Profile, new: &Build) -> Result<Selection, Error> {
        self.select_with(old, new, Options { ignore: self.ignore, jdk_home: &jdk_home, is_partial: false })
    }

    /// As [`Self::select`], for a build whose later modules are not compiled yet.
    pub(crate) fn select_so_far(&self, old: &Profile, new: &Build) -> Result<Selection, Error> {
        self.select_with(old, new, Options { ignore: self.ignore, jdk_home: &jdk_home, is_partial: true })
    }

    fn select_with(&self, old: &Profile, new: &Build, options: Options) -> Result<Selection, Error> {
        let mut selection = suitescope_selection::select(old, new, options)?;
        for Need { test, by } in self.flaky.needed_by(|test| selection.has(old, test)) {
            selection.add_needed(old, test, by);
        }
        // Those that were selected anyway must come first too.
        for brittle in self.flaky.tests.iter().filter(|row| row.kind == Kind::Brittle) {
            if selection.has(old, &brittle.id) {
                for test in &brittle.because_of {
                    selection.add_needed(old, test, &brittle.id);
                }
            }
        }
        Ok(selection)
    }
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
    let selection = Rules::new(results, ignore).ok()?.select(&old, &fresh.run.build).ok()?;
    let failures = old.tests.iter().filter(|row| row.outcome.is_failure());
    let failed_before: BTreeSet<_> = failures.map(|row| row.method_id()).collect();
    let failures =
        fresh.tests.iter().filter(|row| row.outcome.is_failure() && !failed_before.contains(row.method_id()));
    let newly_failing: BTreeMap<_, _> = failures.map(|row| (row.method_id(), row)).collect();
    let missed = newly_failing.iter().filter(|(_, row)| !selection.takes(fresh, row)).map(|(&id, _)| id.to_owned());
    Some(Audit { newly_failing: newly_failing.len(), missed: missed.collect() })
}
