//! Packs what every test did, storing nothing twice.
//!
//! A suite has millions of calls by a test to a method, but few distinct ones, and many tests make exactly the same
//! calls. So each distinct *use* of a method is stored once, and each distinct list of uses once.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_profile::{Call, Profile};

pub(super) struct Work {
    /// Sorted by method.
    pub uses: Vec<Call>,
    /// By test, the number of its list.
    pub list_of_test: Vec<u32>,
    /// Each list as its length in bytes, then the gaps between its ascending positions in `uses`; all in LEB128.
    pub lists: Vec<u8>,
}

impl Work {
    pub fn of(profile: &Profile) -> Self {
        let Distinct { items: lists, positions: list_of_test } =
            Distinct::of(profile.tests.iter().map(|test| test.calls.as_slice()));
        let uses: FxHashSet<Call> = lists.iter().copied().flatten().copied().collect();
        let mut uses = Vec::from_iter(uses);
        uses.sort_by_key(|call| (call.method, call.trace, call.calls, call.calls_before_assertion, call.receivers));
        let positions: FxHashMap<&Call, usize> = uses.iter().zip(0..).collect();

        let mut packed = Vec::new();
        let mut gaps = Vec::new();
        for calls in lists {
            let mut previous = 0;
            for position in calls.iter().map(|call| positions[call]) {
                push_number(&mut gaps, position - previous);
                previous = position;
            }
            push_number(&mut packed, gaps.len());
            packed.append(&mut gaps);
        }
        Self { uses, list_of_test, lists: packed }
    }
}

/// A list with each of its values stored once.
pub(super) struct Distinct<T> {
    /// In the order of their first coming.
    pub items: Vec<T>,
    /// For each entry of the list, its position in `items`.
    pub positions: Vec<u32>,
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    pub fn of(list: impl Iterator<Item = T>) -> Self {
        let mut distinct = Self { items: Vec::new(), positions: Vec::new() };
        let mut known = FxHashMap::default();
        for item in list {
            let position = *known.entry(item).or_insert_with_key(|item| {
                distinct.items.push(item.clone());
                distinct.items.len() as u32 - 1
            });
            distinct.positions.push(position);
        }
        distinct
    }
}

/// In LEB128: seven bits to a byte, lowest first, with the top bit set on all but the last.
fn push_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[cfg(test)]
mod tests {
    use suitescope_profile::Test;

    use super::*;

    fn test(methods: impl IntoIterator<Item = u32>) -> Test {
        let calls = methods.into_iter().map(|method| Call { method, calls: 1, ..Call::default() });
        Test { calls: calls.collect(), ..Test::default() }
    }

    #[test]
    fn tests_that_did_the_same_share_a_list() {
        let tests = vec![test([4, 9]), test([]), test([4, 9]), test([9])];
        let work = Work::of(&Profile { tests, ..Profile::default() });
        assert_eq!(work.uses.iter().map(|call| call.method).collect::<Vec<_>>(), [4, 9]);
        assert_eq!(work.list_of_test, [0, 1, 0, 2]);
        assert_eq!(work.lists, [2, 0, 1, 0, 1, 1]);
    }

    #[test]
    fn long_lists_and_wide_gaps_take_more_bytes() {
        let work = Work::of(&Profile { tests: vec![test(0..200), test([1, 199])], ..Profile::default() });
        assert_eq!(work.lists[..4], [0xc8, 0x01, 0, 1]);
        assert_eq!(work.lists[202..], [3, 1, 0xc6, 0x01]);
    }
}
