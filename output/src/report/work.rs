//! Packs what every test did, storing nothing twice.
//!
//! A suite has millions of calls by a test to a method, but few distinct ones, and many tests make exactly the same
//! calls. So each distinct *use* of a method is stored once, and each distinct list of uses once.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_profile::{Call, Profile};

use super::packing::{Distinct, pack_lists};

pub(super) struct Work {
    /// Sorted by method.
    pub uses: Vec<Call>,
    /// By test, the number of its list.
    pub list_of_test: Vec<u32>,
    /// Packed lists of positions in `uses`.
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

        let lists = pack_lists(lists.iter().map(|calls| calls.iter().map(|call| positions[call])));
        Self { uses, list_of_test, lists }
    }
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
