//! What is known so far of each test and each mutant. Both go by their positions in the subject.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use suitescope_mutants::{Numbers, Status, TestNumber};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// `None` until the test has been surveyed.
    pub baselines: Vec<Option<Baseline>>,
    pub records: Vec<Record>,
}

/// How much a test needs to itself to behave as in a fresh JVM. Each costs many times the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Isolation {
    /// Classes that other tests used too, with their static state put back.
    #[default]
    Restored,
    /// The project's classes, loaded anew.
    Loader,
    Jvm,
    /// A JVM in the project's own folder, rather than in a copy.
    InPlace,
}

/// A test, alone and with no mutant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Baseline {
    /// Why it does not count as passing.
    pub trouble: Option<String>,
    pub isolation: Isolation,
    /// Which of the ways to start it works.
    pub way: usize,
    pub steps: u64,
    pub time: Duration,
    /// The marks of the classes and methods that it used.
    pub entered: Numbers,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    /// The passing tests that reach its instruction.
    pub reached: Numbers,
    /// Those of them in which it would ever have given another value. It cannot fail the others.
    pub exposed: Numbers,
    /// Whether a static initialiser reaches it.
    pub is_in_initializer: bool,
    pub passed: Numbers,
    pub failed: Numbers,
    pub endless: Numbers,
    /// The marks of the classes and methods into which it led a test that does not otherwise use them.
    pub strays: Numbers,
    /// Whether a JVM ended before it could tell those.
    pub has_unknown_strays: bool,
}

impl Isolation {
    pub fn stricter(self) -> Option<Self> {
        match self {
            Self::Restored => Some(Self::Loader),
            Self::Loader => Some(Self::Jvm),
            Self::Jvm => Some(Self::InPlace),
            Self::InPlace => None,
        }
    }

    /// For a test that earlier trials keep disturbing.
    pub fn for_disturbed(self) -> Self {
        self.stricter().filter(|&stricter| stricter <= Self::Jvm).unwrap_or(self)
    }
}

impl Ledger {
    pub fn empty(tests: usize, mutants: usize) -> Self {
        Self { baselines: vec![None; tests], records: vec![Record::default(); mutants] }
    }

    /// `None` unless it passes alone.
    pub fn passing(&self, test: TestNumber) -> Option<&Baseline> {
        self.baselines[test as usize].as_ref().filter(|baseline| baseline.trouble.is_none())
    }
}

impl Record {
    pub fn is_detected(&self) -> bool {
        !self.failed.is_empty() || !self.endless.is_empty()
    }

    /// The tests that may still kill it. Outside a matrix, one killer is enough.
    pub fn untried(&self, is_matrix: bool) -> impl Iterator<Item = TestNumber> {
        let is_open = is_matrix || !self.is_detected();
        let is_tried = |test| self.passed.has(test) || self.failed.has(test) || self.endless.has(test);
        self.exposed.iter().copied().filter(move |&test| is_open && !is_tried(test))
    }

    /// Once no test is untried.
    pub fn status(&self) -> Status {
        match self {
            _ if !self.failed.is_empty() => Status::Killed,
            _ if !self.endless.is_empty() => Status::TimedOut,
            _ if !self.reached.is_empty() => Status::Survived,
            _ => Status::NotCovered,
        }
    }

    pub fn forget_verdicts(&mut self) {
        let Self { reached, exposed, is_in_initializer, .. } = std::mem::take(self);
        *self = Self { reached, exposed, is_in_initializer, ..Self::default() };
    }
}
