//! Finds a test's nearest neighbours through the stored index of each method's callers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use suitescope_profile::{Call, MethodIndex, Outcome, ProfileFile, StoreError, Test, TestIndex};

use crate::similarity::{Likeness, SLACK, calls_together, likeness, stored_weight};

/// A row that shares a method with the test that was asked about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    pub test: TestIndex,
    pub likeness: Likeness,
}

/// The `limit` tests nearest to `rows` taken together, nearest first and then by id. Exact. Skipped ones are left out.
pub fn similar(file: &ProfileFile, rows: &[TestIndex], limit: usize) -> Result<Vec<Neighbour>, StoreError> {
    let own_calls = calls_together(file, rows)?;
    let mut weights = Weights::default();
    read_weights(file, &own_calls, &mut weights)?;

    // The farthest is on top, to be pushed out first.
    let mut nearest = BinaryHeap::<Ranked>::new();
    for candidate in candidates(file, rows, &own_calls, &weights)? {
        let to_beat = nearest.peek().map_or(f64::INFINITY, Ranked::similarity);
        if nearest.len() == limit && candidate.bound + SLACK < to_beat {
            break;
        }
        let Test { calls, outcome, .. } = file.tests.get(candidate.test)?;
        if *outcome == Outcome::Skip {
            continue;
        }
        read_weights(file, calls, &mut weights)?;
        nearest.push(Ranked::new(candidate.test, likeness(|method| weights[&method], &own_calls, calls)));
        if nearest.len() > limit {
            nearest.pop();
        }
    }
    Ok(nearest.into_sorted_vec().into_iter().map(Ranked::into_neighbour).collect())
}

/// Of the methods met so far.
type Weights = FxHashMap<MethodIndex, f64>;

fn read_weights(file: &ProfileFile, calls: &[Call], weights: &mut Weights) -> Result<(), StoreError> {
    for call in calls {
        if let Entry::Vacant(slot) = weights.entry(call.method) {
            slot.insert(stored_weight(file, call.method)?);
        }
    }
    Ok(())
}

struct Candidate {
    test: TestIndex,
    /// The share of the asking test's weight that it ran too. It cannot be nearer, so most rows are never read.
    bound: f64,
}

/// The other rows that share a method, most promising first.
fn candidates(
    file: &ProfileFile,
    own_rows: &[TestIndex],
    own_calls: &[Call],
    weights: &Weights,
) -> Result<Vec<Candidate>, StoreError> {
    let mut own_weight = 0.0;
    let mut shared_weights = vec![0.0; file.tests.len() as usize];
    for call in own_calls {
        let weight = weights[&call.method];
        own_weight += weight;
        for &(test, _) in file.callers.get(call.method)? {
            shared_weights[test as usize] += weight;
        }
    }
    for &row in own_rows {
        shared_weights[row as usize] = 0.0;
    }
    let sharing = (0..).zip(shared_weights).filter(|&(_, shared)| shared > 0.0);
    let mut candidates: Vec<_> = sharing.map(|(test, shared)| Candidate { test, bound: shared / own_weight }).collect();
    candidates.sort_by(|one, other| other.bound.total_cmp(&one.bound));
    Ok(candidates)
}

/// A neighbour in a form that sorts: nearest first, and then by row.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ranked {
    /// The bits of positive floats order as the floats do.
    similarity_bits: Reverse<u64>,
    test: TestIndex,
    shared_methods: u32,
}

impl Ranked {
    fn new(test: TestIndex, likeness: Likeness) -> Self {
        Self { similarity_bits: Reverse(likeness.similarity.to_bits()), test, shared_methods: likeness.shared_methods }
    }

    fn similarity(&self) -> f64 {
        f64::from_bits(self.similarity_bits.0)
    }

    fn into_neighbour(self) -> Neighbour {
        let likeness = Likeness { similarity: self.similarity(), shared_methods: self.shared_methods };
        Neighbour { test: self.test, likeness }
    }
}
