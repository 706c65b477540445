//! Remembers the code on which each test last passed, for the tests that do not pass in the latest profile.
//!
//! Only the classes that have changed since are kept. The others are in that profile.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use suitescope_profile::{Class, Outcome, Run, Test, TestId, TestRef};

/// Beyond so many, the oldest baseline goes on which no failing test depends.
const MAX_BASELINES: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastPasses {
    /// The [`Run::started_ms`] of the profile that it is relative to.
    started_ms: u64,
    /// Oldest first. No test is in two.
    baselines: Vec<Baseline>,
}

/// One earlier run, and the tests that have not passed since: they failed, were skipped or did not run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Baseline {
    pub tests: BTreeSet<TestId>,
    /// By name, the classes that differ now, as they were: none for a new class, and several if modules disagreed.
    pub classes: BTreeMap<String, Vec<ClassBytes>>,
}

/// A class file, stored as Base64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct ClassBytes(pub Vec<u8>);

impl From<ClassBytes> for String {
    fn from(bytes: ClassBytes) -> Self {
        BASE64_STANDARD.encode(bytes.0)
    }
}

impl TryFrom<String> for ClassBytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}

impl LastPasses {
    /// Whether it has followed every change up to this run. If not, it says nothing.
    pub fn fits(&self, run: &Run) -> bool {
        self.started_ms == run.started_ms
    }

    pub fn is_empty(&self) -> bool {
        self.baselines.is_empty()
    }

    pub(crate) fn baselines(&self) -> &[Baseline] {
        &self.baselines
    }

    /// The first step from one profile to the next, which has `run` and the `new` tests.
    pub fn follow_tests(&mut self, old: &[Test], new: &[Test], run: &Run) {
        self.started_ms = run.started_ms;
        let passing: FxHashSet<&TestRef> = passing_ids(new).collect();
        for baseline in &mut self.baselines {
            baseline.tests.retain(|test| !passing.contains(&**test));
        }
        let tests = passing_ids(old).filter(|id| !passing.contains(id)).map(ToOwned::to_owned).collect();
        self.baselines.push(Baseline { tests, classes: BTreeMap::new() });
        self.baselines.retain(|baseline| !baseline.tests.is_empty());

        if self.baselines.len() > MAX_BASELINES {
            let failing: Vec<_> = new.iter().filter(|test| test.outcome.is_failure()).map(|test| &test.id).collect();
            let is_idle = |baseline: &Baseline| !failing.iter().any(|&id| baseline.tests.contains(id));
            self.baselines.remove(self.baselines.iter().position(is_idle).unwrap_or(0));
        }
    }

    /// The second step, which is needless if it [`Self::is_empty`].
    pub fn follow_classes(&mut self, old: &[Class], new: &[Class]) {
        let mut versions = BTreeMap::<&str, [Vec<&[u8]>; 2]>::new();
        for (side, classes) in [old, new].into_iter().enumerate() {
            for class in classes {
                versions.entry(&class.name).or_default()[side].push(&class.bytes);
            }
        }
        for (name, [before, now]) in versions.into_iter().filter(|(_, [before, now])| before != now) {
            for baseline in &mut self.baselines {
                let copy = || before.iter().map(|bytes| ClassBytes(bytes.to_vec())).collect();
                let kept = baseline.classes.entry(name.into()).or_insert_with(copy);
                if kept.iter().map(|bytes| &bytes.0[..]).eq(now.iter().copied()) {
                    baseline.classes.remove(name);
                }
            }
        }
    }
}

fn passing_ids(tests: &[Test]) -> impl Iterator<Item = &TestRef> {
    tests.iter().filter(|test| test.outcome == Outcome::Pass).map(|test| &*test.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each run is a digit for the bytes of its one class, and its tests: a capital passes, and a small letter fails.
    /// Each baseline is shown as its tests, and the class as it was then, if it differs now.
    #[track_caller]
    fn check(runs: &str, expected: &str) {
        let parts = |run: &str| {
            let test = |letter: char| {
                let outcome = if letter.is_uppercase() { Outcome::Pass } else { Outcome::FailAe };
                Test { id: letter.to_lowercase().to_string().into(), outcome, ..Test::default() }
            };
            (run[1..].chars().map(test).collect::<Vec<_>>(), [Class { bytes: run[..1].into(), ..Class::default() }])
        };
        let mut passes = LastPasses::default();
        for pair in runs.split(' ').map(parts).collect::<Vec<_>>().windows(2) {
            passes.follow_tests(&pair[0].0, &pair[1].0, &Run::default());
            passes.follow_classes(&pair[0].1, &pair[1].1);
            passes = serde_json::from_str(&serde_json::to_string(&passes).unwrap()).unwrap();
        }
        let shown = |baseline: &Baseline| {
            let classes = baseline.classes.values().flatten().map(|bytes| str::from_utf8(&bytes.0).unwrap());
            baseline.tests.iter().map(|test| test.as_str()).chain(classes).collect::<String>()
        };
        assert_eq!(passes.baselines.iter().map(shown).collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn what_counts_is_each_tests_last_pass_and_not_the_last_run() {
        check("1AB 2aB 3aB 4ab", "a1 b3");
    }

    #[test]
    fn a_run_without_the_test_does_not_forget_its_pass() {
        check("1AB 2B 3aB", "a1");
    }

    #[test]
    fn nothing_is_kept_of_a_test_that_passes_or_never_did() {
        check("1Ab 2ab 3Ab", "");
    }

    #[test]
    fn an_edit_that_was_undone_is_no_change() {
        check("1A 2a 1a", "a");
    }
}
