//! Each test's last outcomes and times, with the code that they were for.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use suitescope_profile::{Input, InputKind, Outcome, Profile, Target, Test, TestId, TestRef, content_hash};

/// How many outcomes are kept of each test.
const LENGTH: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    /// By number; only those that a test still has an outcome from.
    runs: BTreeMap<u32, Run>,
    /// By test method, oldest first.
    tests: BTreeMap<TestId, Vec<Stored>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Run {
    started_ms: u64,
    code: u64,
}

/// A run's number, the outcome, the time in microseconds, whether it was retried, and a fingerprint of the project
/// files that the test read. It has no names, as they would be most of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Stored(u32, Outcome, u64, bool, u32);

/// One test method in one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// When the run began, in milliseconds since 1970.
    pub started_ms: u64,
    /// The [`code_of`] the run.
    pub code: u64,
    /// The worst of its cases.
    pub outcome: Outcome,
    pub duration_us: u64,
    /// Whether it failed first, and the build ran it again.
    pub was_retried: bool,
    /// A fingerprint of the project files that it read, which count as a part of its code.
    files: u32,
}

/// A test that both passed and failed on the same code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsteady<'h> {
    pub id: &'h TestRef,
    /// The latest code on which it did.
    pub code: u64,
    /// On that code. A pass after a retry counts as both.
    pub passes: usize,
    pub failures: usize,
    /// Whether that is the code of its last run.
    pub is_current: bool,
}

impl History {
    /// Adds a run: the rows of its profile that `has_run` picks.
    pub fn add(&mut self, profile: &Profile, has_run: impl Fn(&Test) -> bool) {
        let number = self.runs.last_key_value().map_or(0, |(last, _)| last + 1);
        self.runs.insert(number, Run { started_ms: profile.run.started_ms, code: code_of(profile) });
        let mut methods = BTreeMap::<&TestRef, Vec<&Test>>::new();
        for row in profile.tests.iter().filter(|row| has_run(row)) {
            methods.entry(row.method_id()).or_default().push(row);
        }
        let files = ProjectFiles::of(profile);
        for (id, cases) in methods {
            let outcome = cases.iter().map(|case| case.outcome).max().unwrap_or_default();
            let duration_us = cases.iter().map(|case| case.duration_ns).sum::<u64>() / 1000;
            let was_retried = cases.iter().any(|case| case.attempts > 1);
            let entries = self.tests.entry(id.to_owned()).or_default();
            entries.push(Stored(number, outcome, duration_us, was_retried, files.read_by(&cases)));
            entries.drain(..entries.len().saturating_sub(LENGTH));
        }
        self.forget_what_is_gone(profile, number);
    }

    /// A test that the profile lacks may only be filtered out, so it stays until it has missed as many runs as are kept.
    fn forget_what_is_gone(&mut self, profile: &Profile, latest_run: u32) {
        let present: HashSet<&TestRef> = profile.tests.iter().map(Test::method_id).collect();
        let is_recent = |&Stored(run, ..): &Stored| ((latest_run - run) as usize) < LENGTH;
        self.tests.retain(|id, entries| present.contains(&**id) || entries.last().is_some_and(is_recent));
        let used: HashSet<u32> = self.tests.values().flatten().map(|&Stored(run, ..)| run).collect();
        self.runs.retain(|number, _| used.contains(number));
    }

    /// Oldest first; empty for a test that never ran.
    pub fn of(&self, test: &TestRef) -> Vec<Entry> {
        let entry = |&Stored(run, outcome, duration_us, was_retried, files): &Stored| {
            let &Run { started_ms, code } = self.runs.get(&run)?;
            Some(Entry { started_ms, code, outcome, duration_us, was_retried, files })
        };
        self.tests.get(test.without_case()).into_iter().flatten().filter_map(entry).collect()
    }

    /// Sorted by id.
    pub fn unsteady(&self) -> Vec<Unsteady<'_>> {
        let ever_failed = |&Stored(_, outcome, _, was_retried, _): &Stored| outcome.is_failure() || was_retried;
        let suspects = self.tests.iter().filter(|(_, entries)| entries.iter().any(ever_failed));
        suspects.filter_map(|(id, _)| unsteady(id, &self.of(id))).collect()
    }
}

fn unsteady<'h>(id: &'h TestRef, entries: &[Entry]) -> Option<Unsteady<'h>> {
    entries.iter().rev().enumerate().find_map(|(age, entry)| {
        let alike = || entries.iter().filter(|other| (other.code, other.files) == (entry.code, entry.files));
        let passes = alike().filter(|it| it.outcome == Outcome::Pass).count();
        let failures = alike().filter(|it| it.outcome.is_failure() || it.was_retried).count();
        (passes > 0 && failures > 0).then_some(Unsteady {
            id,
            code: entry.code,
            passes,
            failures,
            is_current: age == 0,
        })
    })
}

/// A fingerprint of a profile's classes, resources, libraries, JDK and JVM settings.
pub fn code_of(profile: &Profile) -> u64 {
    let is_code = |input: &&Input| !matches!(input.kind, InputKind::File(_) | InputKind::Filters);
    let mut hashes: Vec<[u8; 16]> = profile.classes.iter().map(|class| content_hash(&class.bytes)).collect();
    hashes.extend(profile.run.inputs.iter().filter(is_code).map(|input| input.hash));
    fingerprint(hashes)
}

/// The order of the hashes makes no difference. JavaScript's numbers hold the result exactly.
fn fingerprint(mut hashes: Vec<[u8; 16]>) -> u64 {
    hashes.sort_unstable();
    hashes.dedup();
    (u128::from_le_bytes(content_hash(hashes.as_flattened())) >> 80) as u64
}

/// By read: the hash of what it saw, if it was of a project file.
struct ProjectFiles(Vec<Option<[u8; 16]>>);

impl ProjectFiles {
    fn of(profile: &Profile) -> Self {
        let inputs = profile.run.inputs.iter();
        let hashes: HashMap<_, _> = inputs.map(|input| ((input.kind, input.name.as_str()), input.hash)).collect();
        let seen = profile.reads.iter().map(|read| match &read.target {
            Target::File(name) => hashes.get(&(InputKind::File(read.access), name.as_str())).copied(),
            Target::Resource(_) => None,
        });
        Self(seen.collect())
    }

    fn read_by(&self, cases: &[&Test]) -> u32 {
        let reads = cases.iter().flat_map(|case| &case.reads);
        let hashes: Vec<_> = reads.filter_map(|&read| *self.0.get(read as usize)?).collect();
        if hashes.is_empty() { 0 } else { fingerprint(hashes) as u32 }
    }
}

#[cfg(test)]
mod tests {
    use suitescope_profile::{Access, Class, Read};

    use super::*;

    /// A run of the test `t`: its code, the content of the file that it reads, and `P`ass, `F`ail, `S`kip or `R`etried.
    fn run(word: &str) -> Profile {
        let &[code, file, letter] = word.as_bytes() else { panic!("{word} is no run") };
        let outcome = match letter {
            b'F' => Outcome::FailAe,
            b'S' => Outcome::Skip,
            _ => Outcome::Pass,
        };
        let attempts = if letter == b'R' { 2 } else { 1 };
        let mut profile = Profile {
            classes: vec![Class { bytes: vec![code], ..Class::default() }],
            tests: vec![Test { id: "t[1]".into(), outcome, attempts, reads: vec![0], ..Test::default() }],
            reads: vec![Read { target: Target::File("data".into()), access: Access::Opened }],
            ..Profile::default()
        };
        let kind = InputKind::File(Access::Opened);
        profile.run.inputs.push(Input { module: 0, kind, name: "data".into(), hash: [file; 16] });
        profile
    }

    fn history(runs: &str) -> History {
        let mut history = History::default();
        runs.split_whitespace().for_each(|word| history.add(&run(word), |_| true));
        history
    }

    /// `expected` is the passes, the failures, and whether they are on the current code.
    #[track_caller]
    fn check(runs: &str, expected: Option<(usize, usize, bool)>) {
        let history = history(runs);
        assert_eq!(history.unsteady().first().map(|it| (it.passes, it.failures, it.is_current)), expected);
    }

    #[test]
    fn a_pass_and_a_failure_on_one_code_are_flagged() {
        check("a1P b1F a1F a1P", Some((2, 1, true)));
        check("a1P a1F b1P", Some((1, 1, false)));
    }

    #[test]
    fn a_failure_after_an_edit_is_not_flagged() {
        check("a1P b1F c1P", None);
        check("a1P a2F", None);
        check("a1S a1F", None);
    }

    #[test]
    fn a_pass_after_a_retry_is_flagged_at_once() {
        check("a1R", Some((1, 1, true)));
    }

    #[test]
    fn only_the_last_fifty_outcomes_are_kept() {
        check(&format!("a1F {}", "a1P ".repeat(49)), Some((49, 1, true)));
        let history = history(&format!("a1F {}", "a1P ".repeat(50)));
        assert_eq!((history.unsteady().len(), history.of(TestRef::new("t")).len(), history.runs.len()), (0, 50, 50));
    }

    #[test]
    fn a_spared_test_gains_no_outcome_and_loses_none() {
        let mut history = history("a1F");
        (0..60).for_each(|_| history.add(&run("a1P"), |_| false));
        assert_eq!(Vec::from_iter(history.of(TestRef::new("t")).iter().map(|it| it.outcome)), [Outcome::FailAe]);
    }

    #[test]
    fn a_deleted_test_is_forgotten_in_time() {
        let mut history = history("a1P");
        let other = Profile { tests: vec![Test { id: "u".into(), ..Test::default() }], ..Profile::default() };
        (0..49).for_each(|_| history.add(&other, |_| true));
        assert_eq!(history.of(TestRef::new("t")).len(), 1);
        history.add(&other, |_| true);
        assert!(history.of(TestRef::new("t")).is_empty());
    }
}
