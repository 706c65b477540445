//! The similarity of two tests' executions.

use std::cmp::Ordering;

use suitescope_profile::{Call, MethodIndex, Profile, ProfileFile, StoreError, TestIndex};

/// Two tests are close from this similarity up.
pub const DEFAULT_THRESHOLD: f64 = 0.8;

/// More than rounding can add to a sum of weights. Bounds are widened by it, so that they never cut off a result.
pub(crate) const SLACK: f64 = 1e-8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likeness {
    /// From 0 to 1, rounded to nine places so that equal values tie whatever the order of their terms.
    pub similarity: f64,
    pub shared_methods: u32,
}

/// `weight` gives each method's weight. Both lists are sorted by method.
pub fn similarity(weight: impl Fn(MethodIndex) -> f64, red: &[Call], blue: &[Call]) -> Likeness {
    let (mut alike, mut all, mut shared_methods) = (0.0, 0.0, 0);
    for (method, pair) in side_by_side(red, blue) {
        let weight = weight(method);
        all += weight;
        if let [Some(red), Some(blue)] = pair {
            let receivers = ratio(red.receivers.into(), blue.receivers.into());
            alike += weight * (1.0 + ratio(red.calls, blue.calls) + receivers) / 3.0;
            shared_methods += 1;
        }
    }
    let similarity = if shared_methods == 0 { 0.0 } else { (alike / all * 1e9).round() / 1e9 };
    Likeness { similarity, shared_methods }
}

/// Each method's weight: the fewer tests run it, the more it says about them.
pub fn weights(profile: &Profile) -> Vec<f64> {
    let mut callers = vec![0; profile.methods.len()];
    for call in profile.tests.iter().flat_map(|test| &test.calls) {
        callers[call.method as usize] += 1;
    }
    let tests = profile.tests.iter().filter(|test| !test.calls.is_empty()).count();
    callers.into_iter().map(|callers| weight(tests, callers)).collect()
}

pub(crate) fn stored_weight(file: &ProfileFile, method: MethodIndex) -> Result<f64, StoreError> {
    Ok(weight(file.tests_with_calls as usize, file.callers.length_of(method)?))
}

fn weight(tests: usize, callers: usize) -> f64 {
    (tests as f64 / callers.max(1) as f64).ln_1p()
}

fn ratio(one: u64, other: u64) -> f64 {
    if one == other { 1.0 } else { one.min(other) as f64 / one.max(other) as f64 }
}

/// Every method that either ran, in order.
pub(crate) fn side_by_side<'a>(
    mut red: &'a [Call],
    mut blue: &'a [Call],
) -> impl Iterator<Item = (MethodIndex, [Option<&'a Call>; 2])> {
    std::iter::from_fn(move || {
        let next = |calls: &[Call]| calls.first().map_or(MethodIndex::MAX, |call| call.method);
        let pair = match next(red).cmp(&next(blue)) {
            Ordering::Less => [red.split_off_first(), None],
            Ordering::Equal => [red.split_off_first(), blue.split_off_first()],
            Ordering::Greater => [None, blue.split_off_first()],
        };
        Some((pair[0].or(pair[1])?.method, pair))
    })
}

/// A test's cases as one, with their counts summed.
pub(crate) fn together(file: &ProfileFile, rows: &[TestIndex]) -> Result<Vec<Call>, StoreError> {
    let add = |sum: Call, call: Call| Call {
        calls: sum.calls.saturating_add(call.calls),
        receivers: sum.receivers.saturating_add(call.receivers),
        ..sum
    };
    Ok(file.calls_of(rows)?.into_values().filter_map(|calls| calls.into_iter().reduce(add)).collect())
}
