//! Finds a test's nearest neighbours through the stored index of each method's callers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use suitescope_profile::{ProfileFile, StoreError, TestIndex};

use crate::similarity::{SLACK, stored_weight, together};
use crate::{Likeness, similarity};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    pub test: TestIndex,
    pub likeness: Likeness,
}

/// The `limit` tests nearest to `rows` taken together, nearest first and then by id. Exact.
pub fn similar(file: &ProfileFile, rows: &[TestIndex], limit: usize) -> Result<Vec<Neighbour>, StoreError> {
    let own = together(file, rows)?;
    let mut weights = FxHashMap::default();
    let mut shared = vec![0.0; file.tests.len() as usize];
    let mut total = 0.0;
    for call in &own {
        let weight = stored_weight(file, call.method)?;
        weights.insert(call.method, weight);
        total += weight;
        for &(test, _) in file.callers.get(call.method)? {
            shared[test as usize] += weight;
        }
    }
    for &row in rows {
        shared[row as usize] = 0.0;
    }
    // No test is nearer than its share of this one's weight, so most rows are never read.
    let mut candidates: Vec<(TestIndex, f64)> = (0..).zip(shared).filter(|&(_, shared)| shared > 0.0).collect();
    candidates.sort_by(|a, b| b.1.total_cmp(&a.1));

    // The worst is on top. The bits of positive floats order as the floats do.
    let mut nearest: BinaryHeap<(Reverse<u64>, TestIndex, u32)> = BinaryHeap::new();
    for (test, shared) in candidates {
        let to_beat = nearest.peek().map_or(f64::INFINITY, |worst| f64::from_bits(worst.0.0));
        if nearest.len() == limit && shared / total + SLACK < to_beat {
            break;
        }
        let calls = &file.tests.get(test)?.calls;
        for call in calls {
            if let std::collections::hash_map::Entry::Vacant(slot) = weights.entry(call.method) {
                slot.insert(stored_weight(file, call.method)?);
            }
        }
        let likeness = similarity(|method| weights[&method], &own, calls);
        nearest.push((Reverse(likeness.similarity.to_bits()), test, likeness.shared_methods));
        if nearest.len() > limit {
            nearest.pop();
        }
    }
    let neighbour = |(Reverse(bits), test, shared_methods)| Neighbour {
        test,
        likeness: Likeness { similarity: f64::from_bits(bits), shared_methods },
    };
    Ok(nearest.into_sorted_vec().into_iter().map(neighbour).collect())
}
