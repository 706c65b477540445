//! What a search needs of whoever runs the tests.

use crate::suite::At;

pub trait Stage: Sync {
    /// Runs the tests in this order in one fresh JVM, for as long as that lives.
    ///
    /// `undone` is a `property:NAME`, the `locale` or the `time-zone`, which is put back after each test.
    fn run(&self, order: &[At], undone: Option<&str>) -> Result<Run, Stopped>;

    fn show(&self, progress: Progress);
}

/// The stage can run no more. It knows why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// What happened in one JVM.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// As they ran, which a framework may have changed: it keeps a declared order, and adds prerequisites.
    pub steps: Vec<Step>,
    /// Whether a test hung or ended the JVM, so that the later ones did not run.
    pub is_cut: bool,
}

/// One test, with all its cases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub test: At,
    pub verdict: Verdict,
    /// The `property:NAME`s, and the `locale`, that it did not leave as it found them.
    pub changed: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    /// It was skipped, or never reached.
    Unjudged,
    /// With what it threw.
    Failed(String),
    Hung,
    /// It ended its JVM, with this status in words.
    Exited(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub phase: Phase,
    /// Orders or tests, within the phase.
    pub done: usize,
    pub total: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    WholeOrders,
    AimedOrders,
    /// Tests that failed somewhere run alone.
    Alone,
    /// One test's cause is sought.
    Shrinking,
    /// Other tests run after a cause that was found.
    Confirming,
}

impl Run {
    pub fn verdict_of(&self, test: At) -> Verdict {
        self.steps.iter().find(|step| step.test == test).map_or(Verdict::Unjudged, |step| step.verdict.clone())
    }
}

impl Verdict {
    /// `None` if it neither passed nor failed.
    pub fn has_passed(&self) -> Option<bool> {
        match self {
            Self::Passed => Some(true),
            Self::Unjudged => None,
            Self::Failed(_) | Self::Hung | Self::Exited(_) => Some(false),
        }
    }

    pub fn is_failure(&self) -> bool {
        self.has_passed() == Some(false)
    }

    /// For [`crate::Finding::failure`]; empty unless it is one.
    pub fn failure(&self) -> String {
        match self {
            Self::Passed | Self::Unjudged => String::new(),
            Self::Failed(thrown) => thrown.clone(),
            Self::Hung => "a hang".into(),
            Self::Exited(status) => format!("the end of its JVM ({status})"),
        }
    }
}
