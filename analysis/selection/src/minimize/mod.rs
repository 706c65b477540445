//! Picks a small or quick set of tests that covers all the lines and branches that the passing tests cover.

mod by_time;
mod cover;

use std::collections::BTreeMap;

use cover::{Candidate, Pick, greedy, without_redundant};
use rayon::prelude::*;
use suitescope_mutants::Mutation;
use suitescope_profile::points::{Point, Points};
use suitescope_profile::{Method, Outcome, Profile, TestIndex, TestRef};

#[derive(Clone, Copy, Debug, Default)]
pub struct Goal<'m> {
    /// The least time, fixtures and start-up included, in place of the fewest tests.
    pub by_time: bool,
    /// A matrix of the profile's tests. The kept tests then also kill all that the suite kills.
    pub mutation: Option<&'m Mutation>,
}

/// Test methods, not cases.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Minimal<'p> {
    /// Most coverage gained first.
    pub covering: Vec<Kept<'p>>,
    /// Kept because they did not pass or ran no program code, so that their coverage says nothing of their worth.
    pub unjudged: Vec<&'p TestRef>,
    /// Sorted.
    pub dropped: Vec<&'p TestRef>,
}

/// A test, and what it adds to those before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Kept<'p> {
    pub id: &'p TestRef,
    pub lines: usize,
    pub branches: usize,
    pub kills: usize,
}

pub fn minimize<'p>(profile: &'p Profile, goal: Goal) -> Minimal<'p> {
    let points = Points::of(profile);
    let mut candidates = candidates(profile, &points);
    let all_points = points.len() + goal.mutation.map_or(0, |it| add_kills(&mut candidates, it, points.len()));
    let (judged, unjudged): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|it| it.is_judged);

    let everyone: Vec<usize> = (0..judged.len()).collect();
    let picked = greedy(&judged, &everyone, all_points).into_iter().map(|pick| pick.position).collect();
    let mut needed = without_redundant(&judged, picked, all_points);
    if goal.by_time {
        needed = by_time::quickest(profile, &judged, &unjudged, all_points, needed);
    }
    // Dropping a pick changes what the later ones gain, so they are ranked anew.
    let covering = greedy(&judged, &needed, all_points).into_iter().map(|Pick { position, gained }| {
        let (in_code, kills) = gained.split_at(gained.partition_point(|&point| (point as usize) < points.len()));
        let (lines, branches) = points.count(in_code);
        Kept { id: judged[position].id, lines, branches, kills: kills.len() }
    });
    let dropped = everyone.iter().filter(|position| needed.binary_search(position).is_err());
    Minimal {
        covering: covering.collect(),
        unjudged: unjudged.iter().map(|test| test.id).collect(),
        dropped: dropped.map(|&position| judged[position].id).collect(),
    }
}

/// Sorted by id.
fn candidates<'p>(profile: &'p Profile, points: &Points) -> Vec<Candidate<'p>> {
    let mut by_id: BTreeMap<&TestRef, Vec<TestIndex>> = BTreeMap::new();
    for (row, test) in (0..).zip(&profile.tests) {
        by_id.entry(test.method_id()).or_default().push(row);
    }
    let candidate = |(id, rows): (&'p TestRef, Vec<TestIndex>)| {
        let cases = || rows.iter().map(|&row| profile.test(row));
        let passing = cases().filter(|case| case.outcome == Outcome::Pass);
        let covers = points.covered_by(passing.flat_map(|case| &case.calls));
        let ran = || cases().flat_map(|case| &case.calls).map(|call| profile.method(call.method));
        let is_judged =
            !covers.is_empty() && !cases().any(|case| case.outcome.is_failure()) && ran().all(shows_its_work);
        Candidate { id, rows, covers, is_judged }
    };
    Vec::from_iter(by_id).into_par_iter().map(candidate).collect()
}

/// Code that is unmeasured, or has no line numbers, is work that no other test can be shown to repeat.
fn shows_its_work(method: &Method) -> bool {
    method.unmeasured.is_none() && (method.lines.is_empty() || method.first_line().is_some())
}

/// Makes a point of each mutant, from `first` on, and says how many that took.
fn add_kills(candidates: &mut [Candidate], mutation: &Mutation, first: usize) -> usize {
    // Nothing is known of the kills of a test that does not pass alone.
    for candidate in candidates.iter_mut() {
        candidate.is_judged &= mutation.number_of(candidate.id).is_some();
    }
    for (point, mutant) in (first as Point..).zip(&mutation.mutants) {
        let position_of = |id: &TestRef| candidates.binary_search_by(|candidate| candidate.id.cmp(id)).ok();
        let killers: Vec<usize> = mutation.ids(&mutant.killed_by).filter_map(position_of).collect();
        // The unjudged are kept anyway, and so are their kills.
        if killers.iter().all(|&killer| candidates[killer].is_judged) {
            killers.into_iter().for_each(|killer| candidates[killer].covers.push(point));
        }
    }
    mutation.mutants.len()
}
