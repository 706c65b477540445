//! Every run of a search, by the tests that were in it.

use std::sync::Arc;

use crate::stage::{Run, Step, Verdict};
use crate::suite::At;

/// A run, with what was asked for.
pub(crate) struct Trial {
    pub order: Vec<At>,
    pub run: Run,
    /// Whether no other JVM ran meanwhile, and no agent was in this one.
    pub is_undisturbed: bool,
}

/// One test in one trial.
#[derive(Clone)]
pub(crate) struct Sighting {
    pub trial: Arc<Trial>,
    position: usize,
}

impl Sighting {
    pub fn step(&self) -> &Step {
        &self.trial.run.steps[self.position]
    }

    pub fn verdict(&self) -> &Verdict {
        &self.step().verdict
    }

    /// The tests that ran before it in its JVM.
    pub fn earlier(&self) -> Vec<At> {
        self.trial.run.steps[..self.position].iter().map(|step| step.test).collect()
    }

    pub fn follows_all(&self, tests: &[At]) -> bool {
        tests.iter().all(|&test| self.trial.run.steps[..self.position].iter().any(|step| step.test == test))
    }
}

/// Trials end in any order, so no answer here depends on that.
pub(crate) struct Evidence {
    /// By test.
    sightings: Vec<Vec<Sighting>>,
}

impl Evidence {
    pub fn new(tests: usize) -> Self {
        Self { sightings: vec![Vec::new(); tests] }
    }

    pub fn add(&mut self, trial: Trial) {
        let trial = Arc::new(trial);
        for (position, step) in trial.run.steps.iter().enumerate() {
            self.sightings[step.test].push(Sighting { trial: Arc::clone(&trial), position });
        }
    }

    pub fn of(&self, test: At) -> &[Sighting] {
        &self.sightings[test]
    }

    /// The sightings in which it passed, or those in which it failed.
    pub fn with_outcome(&self, test: At, has_passed: bool) -> impl Iterator<Item = &Sighting> {
        self.of(test).iter().filter(move |it| it.verdict().has_passed() == Some(has_passed))
    }

    pub fn has_outcome(&self, test: At, has_passed: bool) -> bool {
        self.with_outcome(test, has_passed).next().is_some()
    }

    /// Those, one for each order, starting with the one that has the fewest tests before it.
    pub fn witnesses(&self, test: At, has_passed: bool) -> Vec<Sighting> {
        let mut witnesses: Vec<_> = self.with_outcome(test, has_passed).cloned().collect();
        witnesses.sort_by(|a, b| (a.position, &a.trial.order).cmp(&(b.position, &b.trial.order)));
        witnesses.dedup_by(|a, b| a.trial.order == b.trial.order);
        witnesses
    }

    /// A failure in an order in which the test also passed, with nothing else to blame for the difference.
    pub fn contradiction(&self, test: At) -> Option<Sighting> {
        let undisturbed = |has_passed| self.with_outcome(test, has_passed).filter(|it| it.trial.is_undisturbed);
        let is_contradicted = |failed: &&Sighting| undisturbed(true).any(|it| it.trial.order == failed.trial.order);
        undisturbed(false).filter(is_contradicted).min_by_key(|it| (it.trial.order.len(), &it.trial.order)).cloned()
    }
}
