//! The distinct executions in a profile, indexed so that close ones are found without trying all pairs.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_profile::{Call, Profile, TestIndex};

use crate::similarity::{SLACK, similarity, weights};
use suitescope_profile::points::{Point, Points, is_subset};

/// A position in [`Runs::all`].
pub(crate) type RunIndex = u32;

/// The tests that have the same methods, calls, receivers, lines and branches.
pub(crate) struct Run<'p> {
    pub calls: &'p [Call],
    pub points: Vec<Point>,
    /// Ascending.
    pub tests: Vec<TestIndex>,
    weight: f64,
}

pub(crate) struct Runs<'p> {
    /// Those that cover least come first.
    pub all: Vec<Run<'p>>,
    pub points: Points<'p>,
    /// By test; `None` if it ran no program code.
    pub of_test: Vec<Option<RunIndex>>,
    threshold: f64,
    weights: Vec<f64>,
    by_method: Vec<Vec<RunIndex>>,
    by_point: Vec<Vec<RunIndex>>,
}

impl<'p> Runs<'p> {
    pub fn of(profile: &'p Profile, threshold: f64) -> Self {
        let (points, weights) = (Points::of(profile), weights(profile));
        let signatures: Vec<_> = (profile.tests.par_iter())
            .map(|test| {
                let counts: Vec<_> = test.calls.iter().map(|call| (call.method, call.receivers, call.calls)).collect();
                (counts, points.covered_by(&test.calls))
            })
            .collect();
        let mut groups: FxHashMap<_, Vec<TestIndex>> = FxHashMap::default();
        for (test, signature) in (0..).zip(signatures).filter(|(_, (counts, _))| !counts.is_empty()) {
            groups.entry(signature).or_default().push(test);
        }
        let run = |((_, points), tests): (_, Vec<TestIndex>)| {
            let calls = profile.test(tests[0]).calls.as_slice();
            Run { calls, points, tests, weight: calls.iter().map(|call| weights[call.method as usize]).sum() }
        };
        let mut all: Vec<_> = groups.into_iter().map(run).collect();
        all.sort_unstable_by_key(|run| (run.points.len(), run.tests[0]));

        let mut of_test = vec![None; profile.tests.len()];
        let (mut by_method, mut by_point) = (vec![Vec::new(); weights.len()], vec![Vec::new(); points.len()]);
        for (index, run) in (0..).zip(&all) {
            run.tests.iter().for_each(|&test| of_test[test as usize] = Some(index));
            run.calls.iter().for_each(|call| by_method[call.method as usize].push(index));
            run.points.iter().for_each(|&point| by_point[point as usize].push(index));
        }
        Self { all, points, of_test, threshold, weights, by_method, by_point }
    }

    pub fn get(&self, run: RunIndex) -> &Run<'p> {
        &self.all[run as usize]
    }

    /// Their similarity, if they are close.
    pub fn closeness(&self, one: RunIndex, other: RunIndex) -> Option<f64> {
        let (one, other) = (self.get(one), self.get(other));
        if one.weight.min(other.weight) / one.weight.max(other.weight) + SLACK < self.threshold {
            return None;
        }
        let similarity = similarity(|method| self.weights[method as usize], one.calls, other.calls).similarity;
        (similarity >= self.threshold).then_some(similarity)
    }

    /// Lists that together hold every run that is close to this one, some more than once.
    ///
    /// They are the callers of its rarest methods: a run that has none of those lacks too much of its weight.
    pub fn candidates(&self, run: RunIndex) -> Vec<&[RunIndex]> {
        if self.threshold <= SLACK {
            return self.by_method.iter().map(Vec::as_slice).collect();
        }
        let run = self.get(run);
        let mut methods: Vec<usize> = run.calls.iter().map(|call| call.method as usize).collect();
        methods.sort_by_key(|&method| self.by_method[method].len());
        let mut left = run.weight;
        let needed = methods.into_iter().take_while(|&method| {
            let rest_is_enough = left / run.weight + SLACK >= self.threshold;
            left -= self.weights[method];
            rest_is_enough
        });
        needed.map(|method| self.by_method[method].as_slice()).collect()
    }

    /// Every run that is close to this one, itself included.
    pub fn close_to(&self, run: RunIndex) -> Vec<(RunIndex, f64)> {
        let mut candidates = self.candidates(run).concat();
        candidates.sort_unstable();
        candidates.dedup();
        candidates.into_iter().filter_map(|other| Some((other, self.closeness(run, other)?))).collect()
    }

    /// The close runs that cover all its lines and branches, and more.
    pub fn larger_than(&self, index: RunIndex) -> Vec<(RunIndex, f64)> {
        let run = self.get(index);
        let holders = run.points.iter().map(|&point| &self.by_point[point as usize]);
        let Some(rarest) = holders.min_by_key(|runs| runs.len()) else { return Vec::new() };
        let larger = &rarest[rarest.partition_point(|&other| self.get(other).points.len() <= run.points.len())..];
        let covering = larger.iter().filter(|&&other| {
            let other = self.get(other);
            run.weight / other.weight + SLACK >= self.threshold && is_subset(&run.points, &other.points)
        });
        covering.filter_map(|&other| Some((other, self.closeness(index, other)?))).collect()
    }
}
