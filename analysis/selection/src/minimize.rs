//! Picks a small set of tests that covers all the lines and branches that the passing tests cover.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rayon::prelude::*;
use suitescope_profile::points::{Point, Points};
use suitescope_profile::{Method, Outcome, Profile, Test, TestRef};

/// Test methods, not cases.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Minimal<'p> {
    /// Most coverage gained first.
    pub covering: Vec<Kept<'p>>,
    /// Kept because they did not pass or ran no program code, so that their coverage says nothing of their worth.
    pub unjudged: Vec<&'p TestRef>,
    pub dropped: Vec<&'p TestRef>,
    pub dropped_duration_ns: u64,
}

/// A test, and what it adds to those before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Kept<'p> {
    pub id: &'p TestRef,
    pub lines: usize,
    pub branches: usize,
}

/// A test with all its cases.
struct Candidate<'p> {
    id: &'p TestRef,
    /// What its passing cases cover, sorted.
    covers: Vec<Point>,
    duration_ns: u64,
    /// Whether its coverage can show that another test repeats its work.
    is_judged: bool,
}

/// A candidate by its position, and what it adds to those before it.
struct Pick {
    position: usize,
    gained: Vec<Point>,
}

pub fn minimize(profile: &Profile) -> Minimal<'_> {
    let points = Points::of(profile);
    let (judged, unjudged): (Vec<_>, Vec<_>) = candidates(profile, &points).into_iter().partition(|it| it.is_judged);
    let everyone: Vec<usize> = (0..judged.len()).collect();
    let picked = greedy(&judged, &everyone, points.len()).into_iter().map(|pick| pick.position).collect();
    let needed = without_redundant(&judged, picked, points.len());
    // Dropping a pick changes what the later ones gain, so they are ranked anew.
    let covering = greedy(&judged, &needed, points.len()).into_iter().map(|Pick { position, gained }| {
        let (lines, branches) = points.count(&gained);
        Kept { id: judged[position].id, lines, branches }
    });
    let dropped = || everyone.iter().filter(|position| needed.binary_search(position).is_err()).map(|&it| &judged[it]);
    Minimal {
        covering: covering.collect(),
        unjudged: unjudged.iter().map(|test| test.id).collect(),
        dropped: dropped().map(|test| test.id).collect(),
        dropped_duration_ns: dropped().map(|test| test.duration_ns).sum(),
    }
}

/// Sorted by id.
fn candidates<'p>(profile: &'p Profile, points: &Points) -> Vec<Candidate<'p>> {
    let mut by_id: BTreeMap<&TestRef, Vec<&Test>> = BTreeMap::new();
    for test in &profile.tests {
        by_id.entry(test.method_id()).or_default().push(test);
    }
    let candidate = |(id, cases): (&'p TestRef, Vec<&Test>)| {
        let passing = cases.iter().filter(|case| case.outcome == Outcome::Pass);
        let covers = points.covered_by(passing.flat_map(|case| &case.calls));
        let mut ran = cases.iter().flat_map(|case| &case.calls).map(|call| profile.method(call.method));
        let is_judged =
            !covers.is_empty() && !cases.iter().any(|case| case.outcome.is_failure()) && ran.all(shows_its_work);
        Candidate { id, covers, duration_ns: cases.iter().map(|case| case.duration_ns).sum(), is_judged }
    };
    Vec::from_iter(by_id).into_par_iter().map(candidate).collect()
}

/// Code that is unmeasured, or has no line numbers, is work that no other test can be shown to repeat.
fn shows_its_work(method: &Method) -> bool {
    method.unmeasured.is_none() && (method.lines.is_empty() || method.first_line().is_some())
}

/// Takes the test that adds most, until none adds anything. A test's gain only falls, so a stale one is a bound.
fn greedy(tests: &[Candidate], among: &[usize], points: usize) -> Vec<Pick> {
    let mut covered = vec![false; points];
    let mut queue: BinaryHeap<_> =
        among.iter().map(|&position| (tests[position].covers.len(), Reverse(position))).collect();
    let mut picks = Vec::new();
    while let Some((bound, Reverse(position))) = queue.pop() {
        let gained: Vec<Point> = tests[position].covers.iter().copied().filter(|&it| !covered[it as usize]).collect();
        if gained.len() == bound {
            for &point in &gained {
                covered[point as usize] = true;
            }
            picks.push(Pick { position, gained });
        } else if !gained.is_empty() {
            queue.push((gained.len(), Reverse(position)));
        }
    }
    picks
}

/// Drops early picks that later ones made needless. The result is sorted.
fn without_redundant(tests: &[Candidate], picked: Vec<usize>, points: usize) -> Vec<usize> {
    let mut holders = vec![0u32; points];
    for &point in picked.iter().flat_map(|&position| &tests[position].covers) {
        holders[point as usize] += 1;
    }
    let mut needed = Vec::new();
    for position in picked.into_iter().rev() {
        let covers = &tests[position].covers;
        if covers.iter().any(|&point| holders[point as usize] == 1) {
            needed.push(position);
        } else {
            for &point in covers {
                holders[point as usize] -= 1;
            }
        }
    }
    needed.sort_unstable();
    needed
}
