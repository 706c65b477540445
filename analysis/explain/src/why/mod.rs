//! Groups failing tests by their likely cause, and ranks the lines that each group ran.
//!
//! There are three kinds of evidence: which failing and passing tests ran a line (`spectrum`), whether it was edited
//! since the tests last passed (`edits`), and whether it is in their stack traces (`stack`).

mod edits;
mod grouping;
mod nearest;
mod ranking;
mod sites;
mod spectrum;
mod stack;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use edits::Edits;
use nearest::Neighbours;
pub use ranking::Suspect;
use rayon::prelude::*;
use spectrum::{Failing, Spectrum};
use suitescope_profile::{Profile, Test};

use crate::LastPasses;

/// Failing tests that one fault is likely to explain.
#[derive(Clone, Debug)]
pub struct Group<'p> {
    /// Rows, sorted by id; never empty.
    pub tests: Vec<&'p Test>,
    /// The first of them that was asked about, which stands for the others.
    pub example: &'p Test,
    /// The passing row that ran most alike to the example, if any shares a method with it.
    pub nearest_passing: Option<&'p Test>,
    /// One for each line, likeliest first.
    pub suspects: Vec<Suspect<'p>>,
    /// `None` if none of the tests is known to have passed.
    pub since: Option<Since>,
}

/// What has changed since a group's tests last passed, beside its suspects. Both lists are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Since {
    /// Methods of the tests' own code that they ran, by id.
    pub test_methods: Vec<String>,
    /// Every class whose file differs, whether or not they ran it.
    pub classes: Vec<String>,
}

/// The largest group comes first. Each has at most `limit` suspects.
pub fn why<'p>(profile: &'p Profile, passes: &LastPasses, limit: usize) -> Vec<Group<'p>> {
    why_of(profile, passes, limit, |_| true)
}

/// As [`why`], for the groups that hold a test which `is_asked` picks. Every failing test counts in forming them.
pub fn why_of<'p>(
    profile: &'p Profile,
    passes: &LastPasses,
    limit: usize,
    is_asked: impl Fn(&Test) -> bool + Sync,
) -> Vec<Group<'p>> {
    if !profile.tests.iter().any(|test| test.outcome.is_failure() && is_asked(test)) {
        return Vec::new();
    }
    let baselines = if passes.fits(&profile.run) { passes.baselines() } else { &[] };
    let edits: Vec<_> = baselines.par_iter().filter_map(|baseline| Edits::if_needed(profile, baseline)).collect();
    let spectrum = Spectrum::of(profile, &edits);
    let neighbours = Neighbours::of(profile);
    let describe = |members: Vec<&Failing<'p, '_>>| {
        let tests: Vec<&Test> = members.iter().map(|failing| failing.test).collect();
        let example = tests.iter().copied().find(|test| is_asked(test))?;
        let suspects = ranking::suspects(&spectrum, &members, limit);
        Some(Group {
            tests,
            example,
            nearest_passing: neighbours.nearest_to(example),
            suspects,
            since: since(&members),
        })
    };
    let mut groups: Vec<Group> = grouping::groups(&spectrum).into_par_iter().filter_map(describe).collect();
    groups.sort_by_key(|group| (Reverse(group.tests.len()), &group.tests[0].id));
    groups
}

fn since(members: &[&Failing]) -> Option<Since> {
    let mut distinct = Vec::<&Edits>::new();
    let mut test_methods = BTreeSet::new();
    for failing in members {
        let Some(edits) = failing.edits else { continue };
        test_methods.extend(failing.helpers.iter().filter_map(|helper| edits.helpers.get(helper)));
        if !distinct.iter().any(|&known| std::ptr::eq(known, edits)) {
            distinct.push(edits);
        }
    }
    let classes: BTreeSet<_> = distinct.iter().flat_map(|edits| edits.baseline.classes.keys()).collect();
    (!distinct.is_empty()).then(|| Since {
        test_methods: test_methods.into_iter().cloned().collect(),
        classes: classes.into_iter().cloned().collect(),
    })
}
