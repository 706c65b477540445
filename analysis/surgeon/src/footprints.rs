//! The distinct footprints in a profile, indexed so that close ones are found without trying all pairs.
//!
//! A test's *footprint* is its methods with their calls and receivers, and its lines and branches. Large suites have
//! far fewer footprints than rows.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_profile::points::{Point, Points, is_subset};
use suitescope_profile::{Call, MethodIndex, Outcome, Profile, Test, TestIndex};

use crate::similarity::{SLACK, likeness, weights};

/// A position in [`Footprints::all`].
pub(crate) type FootprintIndex = u32;

pub(crate) struct Footprint<'p> {
    pub calls: &'p [Call],
    /// Its lines and branches; sorted.
    pub points: Vec<Point>,
    /// The rows that have it; ascending.
    pub rows: Vec<TestIndex>,
    /// Of all its methods together.
    weight: f64,
}

/// A footprint whose similarity to another reaches the threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Close {
    pub footprint: FootprintIndex,
    pub similarity: f64,
}

pub(crate) struct Footprints<'p> {
    /// Those that cover least come first.
    pub all: Vec<Footprint<'p>>,
    pub points: Points<'p>,
    by_row: Vec<Option<FootprintIndex>>,
    threshold: f64,
    /// By method.
    weights: Vec<f64>,
    /// The footprints that hold each method, and each point; ascending.
    by_method: Vec<Vec<FootprintIndex>>,
    by_point: Vec<Vec<FootprintIndex>>,
}

impl<'p> Footprints<'p> {
    /// Two footprints are close from `threshold` up.
    pub fn of(profile: &'p Profile, threshold: f64) -> Self {
        let points = Points::of(profile);
        let weights = weights(profile);
        let all = distinct_footprints(profile, &points, &weights);

        let mut by_row = vec![None; profile.tests.len()];
        let mut by_method = vec![Vec::new(); weights.len()];
        let mut by_point = vec![Vec::new(); points.len()];
        for (index, footprint) in (0..).zip(&all) {
            for &row in &footprint.rows {
                by_row[row as usize] = Some(index);
            }
            for call in footprint.calls {
                by_method[call.method as usize].push(index);
            }
            for &point in &footprint.points {
                by_point[point as usize].push(index);
            }
        }
        Self { all, points, by_row, threshold, weights, by_method, by_point }
    }

    pub fn get(&self, index: FootprintIndex) -> &Footprint<'p> {
        &self.all[index as usize]
    }

    pub fn weight_of(&self, method: MethodIndex) -> f64 {
        self.weights[method as usize]
    }

    /// `None` if it was skipped, or ran no program code.
    pub fn of_row(&self, row: TestIndex) -> Option<FootprintIndex> {
        self.by_row[row as usize]
    }

    /// `other`, if it is close to `own`.
    pub fn if_close(&self, own: FootprintIndex, other: FootprintIndex) -> Option<Close> {
        let (red, blue) = (self.get(own), self.get(other));
        // They share at most the lighter one's weight, which is cheaper to know than their similarity.
        if !self.reaches_threshold(red.weight.min(blue.weight) / red.weight.max(blue.weight)) {
            return None;
        }
        let similarity = likeness(|method| self.weights[method as usize], red.calls, blue.calls).similarity;
        (similarity >= self.threshold).then_some(Close { footprint: other, similarity })
    }

    /// Lists that together hold every footprint that is close to this one, some more than once.
    ///
    /// They are the callers of its rarest methods: a footprint that has none of those lacks too much of its weight.
    pub fn candidates(&self, index: FootprintIndex) -> Vec<&[FootprintIndex]> {
        if self.reaches_threshold(0.0) {
            return self.by_method.iter().map(Vec::as_slice).collect();
        }
        let footprint = self.get(index);
        let mut rarest_first: Vec<usize> = footprint.calls.iter().map(|call| call.method as usize).collect();
        rarest_first.sort_by_key(|&method| self.by_method[method].len());
        let mut lists = Vec::new();
        let mut weight_left = footprint.weight;
        for method in rarest_first {
            if !self.reaches_threshold(weight_left / footprint.weight) {
                break;
            }
            lists.push(self.by_method[method].as_slice());
            weight_left -= self.weights[method];
        }
        lists
    }

    /// Every footprint that is close to this one, itself included.
    pub fn close_to(&self, index: FootprintIndex) -> Vec<Close> {
        let mut candidates = self.candidates(index).concat();
        candidates.sort_unstable();
        candidates.dedup();
        candidates.into_iter().filter_map(|other| self.if_close(index, other)).collect()
    }

    /// The close footprints that cover all its lines and branches, and more.
    pub fn larger_than(&self, index: FootprintIndex) -> Vec<Close> {
        let small = self.get(index);
        // Any that covers all its points covers the rarest of them.
        let holders = small.points.iter().map(|&point| &self.by_point[point as usize]);
        let Some(candidates) = holders.min_by_key(|holders| holders.len()) else { return Vec::new() };
        let first_larger = candidates.partition_point(|&other| self.get(other).points.len() <= small.points.len());

        let mut found = Vec::new();
        for &other in &candidates[first_larger..] {
            let large = self.get(other);
            if self.reaches_threshold(small.weight / large.weight) && is_subset(&small.points, &large.points) {
                found.extend(self.if_close(index, other));
            }
        }
        found
    }

    /// Whether an upper bound on a similarity leaves room for closeness.
    fn reaches_threshold(&self, bound: f64) -> bool {
        bound + SLACK >= self.threshold
    }
}

/// What two rows must agree on to have one footprint.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    counts: Vec<Counts>,
    points: Vec<Point>,
}

#[derive(PartialEq, Eq, Hash)]
struct Counts {
    method: MethodIndex,
    receivers: u32,
    calls: u64,
}

impl Key {
    fn of(test: &Test, points: &Points) -> Self {
        let counts =
            test.calls.iter().map(|call| Counts { method: call.method, receivers: call.receivers, calls: call.calls });
        Self { counts: counts.collect(), points: points.covered_by(&test.calls) }
    }
}

fn distinct_footprints<'p>(profile: &'p Profile, points: &Points, weights: &[f64]) -> Vec<Footprint<'p>> {
    let keys: Vec<Key> = profile.tests.par_iter().map(|test| Key::of(test, points)).collect();
    let mut rows_by_key: FxHashMap<Key, Vec<TestIndex>> = FxHashMap::default();
    for (row, key) in (0..).zip(keys) {
        if !key.counts.is_empty() && profile.test(row).outcome != Outcome::Skip {
            rows_by_key.entry(key).or_default().push(row);
        }
    }
    let mut all = Vec::new();
    for (key, rows) in rows_by_key {
        let calls = profile.test(rows[0]).calls.as_slice();
        let weight = calls.iter().map(|call| weights[call.method as usize]).sum();
        all.push(Footprint { calls, points: key.points, rows, weight });
    }
    all.sort_unstable_by_key(|footprint| (footprint.points.len(), footprint.rows[0]));
    all
}
