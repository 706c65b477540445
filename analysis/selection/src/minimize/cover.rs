//! Covers points with few tests.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use suitescope_profile::points::Point;
use suitescope_profile::{TestIndex, TestRef};

/// A test with all its cases.
pub(super) struct Candidate<'p> {
    pub id: &'p TestRef,
    pub rows: Vec<TestIndex>,
    /// What its passing cases cover, sorted. The mutants that it kills are points after the program's own.
    pub covers: Vec<Point>,
    /// Whether its coverage can show that another test repeats its work.
    pub is_judged: bool,
}

/// A candidate by its position, and what it adds to those before it.
pub(super) struct Pick {
    pub position: usize,
    pub gained: Vec<Point>,
}

/// Takes the test that adds most, until none adds anything. A test's gain only falls, so a stale one is a bound.
pub(super) fn greedy(tests: &[Candidate], among: &[usize], points: usize) -> Vec<Pick> {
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

/// Drops the picks that the others make needless, trying the last first. The result is sorted.
pub(super) fn without_redundant(tests: &[Candidate], picked: Vec<usize>, points: usize) -> Vec<usize> {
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
