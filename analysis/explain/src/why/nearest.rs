//! Finds the passing test that ran most alike to a failing one, and so is the best to compare it with.

use std::cmp::Reverse;

use suitescope_profile::{Outcome, Profile, Test, TestIndex, TraceIndex};

pub(super) struct Neighbours<'p> {
    profile: &'p Profile,
    /// By method: the passing rows that ran it, and how. Empty for a method that no failing test ran.
    callers: Vec<Vec<(TestIndex, TraceIndex)>>,
}

impl<'p> Neighbours<'p> {
    pub fn of(profile: &'p Profile) -> Self {
        let mut is_wanted = vec![false; profile.methods.len()];
        for call in profile.tests.iter().filter(|test| test.outcome.is_failure()).flat_map(|test| &test.calls) {
            is_wanted[call.method as usize] = true;
        }
        let mut callers = vec![Vec::new(); profile.methods.len()];
        for (row, test) in (0..).zip(&profile.tests).filter(|(_, test)| test.outcome == Outcome::Pass) {
            for call in test.calls.iter().filter(|call| is_wanted[call.method as usize]) {
                callers[call.method as usize].push((row, call.trace));
            }
        }
        Self { profile, callers }
    }

    /// By the methods that both ran over those that either ran, where one that both covered alike counts double. Ties
    /// go to a test of the same class, and then to the first by id.
    pub fn nearest_to(&self, failing: &Test) -> Option<&'p Test> {
        #[derive(Clone, Copy, Default)]
        struct InCommon {
            methods: u32,
            traces: u32,
        }
        let mut in_common = vec![InCommon::default(); self.profile.tests.len()];
        for call in &failing.calls {
            for &(row, trace) in &self.callers[call.method as usize] {
                in_common[row as usize].methods += 1;
                in_common[row as usize].traces += u32::from(trace == call.trace);
            }
        }
        let likeness = |test: &Test, InCommon { methods, traces }| {
            let either = (test.calls.len() + failing.calls.len()) as u64 - u64::from(methods);
            (u64::from(methods + traces) << 32) / either
        };
        let sharing = self.profile.tests.iter().zip(in_common).filter(|(_, shared)| shared.methods > 0);
        let nearest =
            sharing.min_by_key(|&(test, shared)| Reverse((likeness(test, shared), test.class == failing.class)));
        nearest.map(|(test, _)| test)
    }
}
