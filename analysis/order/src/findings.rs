//! What a search found.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use suitescope_profile::{TestId, TestRef};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    /// The name of the version that was searched.
    pub version: String,
    /// The [`crate::code_of`] that version.
    pub code: u64,
    /// Sorted by id.
    pub tests: Vec<Finding>,
    /// How many single test executions it took.
    pub test_runs: u64,
    /// Whether the user stopped the search before its end.
    pub is_interrupted: bool,
    /// What the search could not try, or could not confirm.
    pub notices: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// It passes alone, and fails after its causes.
    Victim,
    /// It fails alone, and passes after its causes.
    Brittle,
    /// It both passes and fails in one order.
    Random,
}

/// One test method whose outcome depends on more than the code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub id: TestId,
    pub kind: Kind,
    /// In the order in which they run. Without any one of them the effect is gone.
    pub because_of: Vec<TestId>,
    /// What it shares with those: `com.acme.Config#cache`, `property:NAME`, `locale` or `time-zone`; sorted.
    pub state: Vec<String>,
    /// Where the causes write that state, as far as the project's own code does.
    pub writes: Vec<Write>,
    /// The class of what it throws, or that it hangs or ends its JVM.
    pub failure: String,
    /// The tests, itself included, that make it fail when they run in this order.
    pub failing_order: Vec<TestId>,
    /// A whole command that runs that order.
    pub replay: String,
}

/// A line that writes shared state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Write {
    pub state: String,
    /// `com/acme/Config.java`.
    pub file: String,
    /// 0 without debug information.
    pub line: u32,
    /// The line's text, where the source was found.
    pub source: Option<String>,
}

impl Kind {
    /// The word for it in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Victim => "victim",
            Self::Brittle => "brittle",
            Self::Random => "random",
        }
    }
}

impl Findings {
    /// The row of a test, or of the test that this is a case of.
    pub fn of(&self, test: &TestRef) -> Option<&Finding> {
        // Overloads run together, and have one row without parameters.
        let is_it = |row: &&Finding| *row.id == *test.without_case() || *row.id == *test.without_parameters();
        self.tests.iter().find(is_it)
    }

    /// The tests that have to run before the brittle ones among those that `is_kept` picks, with all that those need in
    /// turn. Each comes with a test that needs it. Sorted, and without the tests that are kept anyway.
    pub fn needed_by(&self, is_kept: impl Fn(&TestRef) -> bool) -> Vec<Need<'_>> {
        let mut pending: Vec<&Finding> = self.tests.iter().filter(|row| is_kept(&row.id)).collect();
        let (mut needs, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some(row) = pending.pop() {
            if row.kind != Kind::Brittle {
                continue;
            }
            for test in row.because_of.iter().filter(|&test| !is_kept(test) && seen.insert(test)) {
                needs.push(Need { test, by: &row.id });
                pending.extend(self.of(test));
            }
        }
        needs.sort();
        needs
    }
}

/// A test that a brittle one needs before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Need<'f> {
    pub test: &'f TestRef,
    /// The brittle test.
    pub by: &'f TestRef,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `a` needs `b`, which needs `c` and `d`; `v` is a victim of `p`.
    #[track_caller]
    fn check(kept: &str, expected: &str) {
        let row = |id: &str, kind, causes: &str| Finding {
            id: id.into(),
            kind,
            because_of: causes.split(' ').map(TestId::from).collect(),
            state: Vec::new(),
            writes: Vec::new(),
            failure: String::new(),
            failing_order: Vec::new(),
            replay: String::new(),
        };
        let tests = vec![row("a", Kind::Brittle, "b"), row("b", Kind::Brittle, "c d"), row("v", Kind::Victim, "p")];
        let findings = Findings { tests, ..Findings::default() };
        let needs = findings.needed_by(|test| kept.split(' ').any(|id| id == test.as_str()));
        assert_eq!(Vec::from_iter(needs.iter().map(|it| format!("{}<{}", it.test, it.by))).join(" "), expected);
    }

    #[test]
    fn what_a_needed_test_needs_is_needed_too() {
        check("a", "b<a c<b d<b");
        check("a d", "b<a c<b");
    }

    #[test]
    fn a_victim_does_not_need_its_polluter() {
        check("v c", "");
    }
}
