//! What a suite made of a program's mutants, and the figures that follow from that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use suitescope_profile::{Profile, TestId, TestRef, content_hash};

use crate::mutant::{Judged, Status};
use crate::operator::Operator;

/// A position in [`Mutation::tests`].
pub type TestNumber = u32;

/// It is always finished: every mutant in its scope has a status.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mutation {
    /// What the user calls the version.
    pub version: String,
    /// The [`stamp_of`] the profile that it was made for.
    pub stamp: String,
    /// Whether every test that reaches a mutant was tried on it.
    pub is_matrix: bool,
    pub scope: Scope,
    /// The test methods that pass, alone too, by their ids in the profile; sorted.
    pub tests: Vec<TestId>,
    /// The test methods that fail with no mutant, in the suite or alone, and so decide nothing; sorted.
    pub not_passing: Vec<TestId>,
    /// Sorted by file, line, method, instruction and operator.
    pub mutants: Vec<Judged>,
    /// What the user should know.
    pub notices: Vec<String>,
}

/// Which of the program's mutants were asked for. By default, all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scope {
    /// Sorted; empty for all.
    pub operators: Vec<Operator>,
    /// The revision, as it was typed.
    pub since: Option<String>,
    pub shard: Option<Shard>,
}

/// Part `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Counts {
    pub killed: usize,
    pub timed_out: usize,
    pub survived: usize,
    pub not_covered: usize,
}

/// One test's figures. Its kills are whole only in a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TestKills<'m> {
    pub id: &'m TestRef,
    pub reaches: usize,
    pub kills: usize,
    /// The mutants that no other test kills.
    pub sole_kills: usize,
}

impl Mutation {
    /// Whether it was made for the classes that this profile has, so that its lines and tests are that one's.
    pub fn fits(&self, profile: &Profile) -> bool {
        self.stamp == stamp_of(profile)
    }

    pub fn test(&self, number: TestNumber) -> &TestRef {
        &self.tests[number as usize]
    }

    /// `None` unless the test method passes. A case stands for its method.
    pub fn number_of(&self, test: &TestRef) -> Option<TestNumber> {
        self.tests.binary_search_by(|other| (**other).cmp(test.without_case())).ok().map(|found| found as TestNumber)
    }

    /// The ids of a mutant's `killed_by` or `reached_by`.
    pub fn ids<'m>(&'m self, numbers: &'m [TestNumber]) -> impl Iterator<Item = &'m TestRef> {
        numbers.iter().map(|&number| self.test(number))
    }

    pub fn counts(&self) -> Counts {
        Counts::of(&self.mutants)
    }

    /// The methods that have covered mutants, all of which survive; sorted.
    pub fn unchecked_methods(&self) -> Vec<&str> {
        let mut is_checked = BTreeMap::<&str, bool>::new();
        for judged in self.mutants.iter().filter(|judged| judged.status != Status::NotCovered) {
            *is_checked.entry(&judged.mutant.method).or_default() |= judged.status.is_detected();
        }
        is_checked.into_iter().filter(|&(_, is_checked)| !is_checked).map(|(method, _)| method).collect()
    }

    /// A row for each of [`Self::tests`], in their order.
    pub fn test_kills(&self) -> Vec<TestKills<'_>> {
        let mut rows: Vec<_> =
            self.tests.iter().map(|id| TestKills { id, reaches: 0, kills: 0, sole_kills: 0 }).collect();
        for Judged { killed_by, reached_by, .. } in &self.mutants {
            reached_by.iter().for_each(|&test| rows[test as usize].reaches += 1);
            for &test in killed_by.iter() {
                rows[test as usize].kills += 1;
                rows[test as usize].sole_kills += usize::from(killed_by.len() == 1);
            }
        }
        rows
    }

    /// In a matrix, the mutants that some of these tests kill and no other does.
    pub fn killed_only_by(&self, is_among: impl Fn(&TestRef) -> bool) -> impl Iterator<Item = &Judged> {
        let is_lost = move |judged: &&Judged| judged.status.is_detected() && self.ids(&judged.killed_by).all(&is_among);
        self.mutants.iter().filter(is_lost)
    }

    /// Puts the mutants in their order.
    pub fn sort(&mut self) {
        fn place(Judged { mutant, .. }: &Judged) -> impl Ord {
            (&mutant.file, mutant.line, &mutant.method, mutant.instruction, mutant.operator, &mutant.id)
        }
        self.mutants.sort_by(|a, b| place(a).cmp(&place(b)));
    }
}

impl Counts {
    pub fn of<'m>(mutants: impl IntoIterator<Item = &'m Judged>) -> Self {
        let mut counts = Self::default();
        for judged in mutants {
            *match judged.status {
                Status::Killed => &mut counts.killed,
                Status::TimedOut => &mut counts.timed_out,
                Status::Survived => &mut counts.survived,
                Status::NotCovered => &mut counts.not_covered,
            } += 1;
        }
        counts
    }

    pub fn total(self) -> usize {
        self.detected() + self.survived + self.not_covered
    }

    pub fn detected(self) -> usize {
        self.killed + self.timed_out
    }

    /// The share that is detected; `None` with no mutant.
    pub fn score(self) -> Option<f64> {
        (self.total() > 0).then(|| self.detected() as f64 / self.total() as f64)
    }
}

/// A fingerprint of a profile's program and test classes.
pub fn stamp_of(profile: &Profile) -> String {
    let hashes: Vec<_> = profile.classes.iter().map(|class| content_hash(&class.bytes)).collect();
    format!("{:032x}", u128::from_be_bytes(content_hash(hashes.as_flattened())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mutant;

    /// Tests `a`, `b` and `c` reach every mutant but the last.
    fn sample() -> Mutation {
        let judged = |method: &str, status, killers: &[u32]| Judged {
            mutant: Mutant { method: method.into(), ..Mutant::default() },
            status,
            killed_by: killers.iter().copied().collect(),
            reached_by: (0..3).filter(|_| status != Status::NotCovered).collect(),
        };
        let mutants = vec![
            judged("checked", Status::Killed, &[0]),
            judged("checked", Status::TimedOut, &[0, 1]),
            judged("checked", Status::Survived, &[]),
            judged("unchecked", Status::Survived, &[]),
            judged("unreached", Status::NotCovered, &[]),
        ];
        Mutation { tests: ["a", "b", "c"].map(TestId::from).into(), mutants, ..Mutation::default() }
    }

    #[test]
    fn a_time_out_counts_as_a_kill_and_no_mutant_gives_no_score() {
        assert_eq!(sample().counts().score(), Some(0.4));
        assert_eq!(Mutation::default().counts().score(), None);
    }

    #[test]
    fn a_method_that_no_test_runs_is_not_unchecked() {
        assert_eq!(sample().unchecked_methods(), ["unchecked"]);
    }

    #[test]
    fn a_shared_kill_is_nobodys_own() {
        let sample = sample();
        let rows: Vec<_> = sample.test_kills().iter().map(|row| (row.reaches, row.kills, row.sole_kills)).collect();
        assert_eq!(rows, [(4, 2, 1), (4, 1, 0), (4, 0, 0)]);
        assert_eq!(sample.killed_only_by(|test| test.as_str() != "a").count(), 0);
        assert_eq!(sample.killed_only_by(|test| test.as_str() != "c").count(), 2);
    }
}
