//! How alike the work of two tests is. `docs/compare.md` gives the formula.

use std::cmp::Ordering;

use suitescope_profile::{Call, MethodIndex, Profile, ProfileFile, StoreError, TestIndex};

/// Two tests are close from this similarity up.
pub const DEFAULT_THRESHOLD: f64 = 0.8;

/// More than rounding can add to a sum of weights. Bounds are widened by it, so that they never cut off a result.
pub(crate) const SLACK: f64 = 1e-8;

/// What two tests' work has in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likeness {
    /// From 0 to 1, rounded to nine places so that equal values tie whatever the order of their terms.
    pub similarity: f64,
    pub shared_methods: u32,
}

/// Something of each of two compared tests, which go by their colours in the blueprint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides<T> {
    pub red: T,
    pub blue: T,
}

impl<T> Sides<T> {
    /// Does the same to both.
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Sides<U> {
        Sides { red: change(self.red), blue: change(self.blue) }
    }
}

/// Both lists are sorted by method.
pub(crate) fn likeness(weight_of: impl Fn(MethodIndex) -> f64, red: &[Call], blue: &[Call]) -> Likeness {
    let mut weight_alike = 0.0;
    let mut weight_of_all = 0.0;
    let mut shared_methods = 0;
    for (method, calls) in side_by_side(red, blue) {
        let weight = weight_of(method);
        weight_of_all += weight;
        if let Sides { red: Some(red), blue: Some(blue) } = calls {
            let receivers = ratio(red.receivers.into(), blue.receivers.into());
            weight_alike += weight * (1.0 + ratio(red.calls, blue.calls) + receivers) / 3.0;
            shared_methods += 1;
        }
    }
    let similarity = if shared_methods == 0 { 0.0 } else { (weight_alike / weight_of_all * 1e9).round() / 1e9 };
    Likeness { similarity, shared_methods }
}

/// Each method's weight: the fewer tests run it, the more it says about them.
pub(crate) fn weights(profile: &Profile) -> Vec<f64> {
    let mut callers = vec![0; profile.methods.len()];
    for call in profile.tests.iter().flat_map(|test| &test.calls) {
        callers[call.method as usize] += 1;
    }
    let tests = profile.tests.iter().filter(|test| !test.calls.is_empty()).count();
    callers.into_iter().map(|callers| weight(tests, callers)).collect()
}

/// One of [`weights`], without reading any test's row.
pub(crate) fn stored_weight(file: &ProfileFile, method: MethodIndex) -> Result<f64, StoreError> {
    Ok(weight(file.tests_with_calls as usize, file.callers.length_of(method)?))
}

fn weight(tests: usize, callers: usize) -> f64 {
    (tests as f64 / callers.max(1) as f64).ln_1p()
}

/// The smaller over the larger. Two zeros agree fully.
fn ratio(one: u64, other: u64) -> f64 {
    if one == other { 1.0 } else { one.min(other) as f64 / one.max(other) as f64 }
}

/// Every method that either ran, in order, with each side's use of it.
pub(crate) fn side_by_side<'a>(
    mut red: &'a [Call],
    mut blue: &'a [Call],
) -> impl Iterator<Item = (MethodIndex, Sides<Option<&'a Call>>)> {
    std::iter::from_fn(move || {
        let next_method = |calls: &[Call]| calls.first().map_or(MethodIndex::MAX, |call| call.method);
        let calls = match next_method(red).cmp(&next_method(blue)) {
            Ordering::Less => Sides { red: red.split_off_first(), blue: None },
            Ordering::Equal => Sides { red: red.split_off_first(), blue: blue.split_off_first() },
            Ordering::Greater => Sides { red: None, blue: blue.split_off_first() },
        };
        Some((calls.red.or(calls.blue)?.method, calls))
    })
}

/// A test's cases as one, with their counts summed.
pub(crate) fn calls_together(file: &ProfileFile, rows: &[TestIndex]) -> Result<Vec<Call>, StoreError> {
    Ok(file.calls_of(rows)?.into_values().filter_map(|calls| calls.into_iter().reduce(add_counts)).collect())
}

fn add_counts(sum: Call, call: Call) -> Call {
    Call { calls: sum.calls.saturating_add(call.calls), receivers: sum.receivers.saturating_add(call.receivers), ..sum }
}
