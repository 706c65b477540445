//! Picks a small set of tests that covers all the lines and branches that the passing tests cover.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rayon::prelude::*;
use suitescope_profile::points::{Point, Points};
use suitescope_profile::{Outcome, Profile, Test, TestRef};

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

pub fn minimize(profile: &Profile) -> Minimal<'_> {
    let mut methods: BTreeMap<&TestRef, Vec<&Test>> = BTreeMap::new();
    for test in &profile.tests {
        methods.entry(test.method_id()).or_default().push(test);
    }
    let points = Points::of(profile);
    let coverage = |cases: &[&Test]| {
        points.covered_by(cases.iter().filter(|case| case.outcome == Outcome::Pass).flat_map(|case| &case.calls))
    };
    let methods: Vec<_> = methods.into_iter().collect();
    let covers: Vec<Vec<Point>> = methods.par_iter().map(|(_, cases)| coverage(cases)).collect();
    // Code that is unmeasured, or has no line numbers, is work that no other test can be shown to repeat.
    let is_judged = |index: &usize| {
        let cases = &methods[*index].1;
        let mut ran = cases.iter().flat_map(|case| &case.calls).map(|call| profile.method(call.method));
        !covers[*index].is_empty()
            && cases.iter().all(|case| !case.outcome.is_failure())
            && ran
                .all(|method| method.unmeasured.is_none() && (method.lines.is_empty() || method.first_line().is_some()))
    };
    let (judged, unjudged): (Vec<usize>, Vec<usize>) = (0..methods.len()).partition(is_judged);

    let picked = greedy(&covers, &judged, points.len());
    let needed = without_redundant(&covers, picked.into_iter().map(|(index, _)| index).collect(), points.len());
    let kept = greedy(&covers, &needed, points.len());

    let dropped: Vec<_> =
        judged.iter().filter(|index| needed.binary_search(index).is_err()).map(|&i| &methods[i]).collect();
    let describe = |(index, gained): (usize, Vec<Point>)| {
        let (lines, branches) = points.count(&gained);
        Kept { id: methods[index].0, lines, branches }
    };
    Minimal {
        covering: kept.into_iter().map(describe).collect(),
        unjudged: unjudged.into_iter().map(|index| methods[index].0).collect(),
        dropped_duration_ns: dropped.iter().flat_map(|(_, cases)| cases).map(|case| case.duration_ns).sum(),
        dropped: dropped.into_iter().map(|&(id, _)| id).collect(),
    }
}

/// Takes the test that adds most, until none adds anything. A test's gain only falls, so a stale one is a bound.
fn greedy(covers: &[Vec<Point>], among: &[usize], points: usize) -> Vec<(usize, Vec<Point>)> {
    let mut covered = vec![false; points];
    let mut queue: BinaryHeap<_> = among.iter().map(|&index| (covers[index].len(), Reverse(index))).collect();
    let mut picked = Vec::new();
    while let Some((bound, Reverse(index))) = queue.pop() {
        let gained: Vec<Point> = covers[index].iter().copied().filter(|&point| !covered[point as usize]).collect();
        if gained.len() == bound {
            gained.iter().for_each(|&point| covered[point as usize] = true);
            picked.push((index, gained));
        } else if !gained.is_empty() {
            queue.push((gained.len(), Reverse(index)));
        }
    }
    picked
}

/// Drops early picks that later ones made needless. The result is sorted.
fn without_redundant(covers: &[Vec<Point>], mut picked: Vec<usize>, points: usize) -> Vec<usize> {
    let mut holders = vec![0u32; points];
    picked.iter().flat_map(|&index| &covers[index]).for_each(|&point| holders[point as usize] += 1);
    picked.reverse();
    picked.retain(|&index| {
        let is_needed = covers[index].iter().any(|&point| holders[point as usize] == 1);
        if !is_needed {
            covers[index].iter().for_each(|&point| holders[point as usize] -= 1);
        }
        is_needed
    });
    picked.sort_unstable();
    picked
}
