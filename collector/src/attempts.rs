//! Folds the attempts at one test case into its row.
//!
//! A *retry* is one that the build or the framework makes because the one before it failed, and takes its place. Any
//! other is a *repeat*, as by a second execution or suite, and then the worst outcome stays.

use suitescope_profile::{Failure, Outcome, Timing, Turn};

use crate::ledger::{Ledger, Work};

/// What a test case came to.
#[derive(Clone, Default)]
pub struct Row {
    pub outcome: Outcome,
    pub failure: Option<Failure>,
    pub attempts: u32,
    pub duration_ns: u64,
    /// `None` where the outcome is that of a group, and the case itself never began.
    pub turn: Option<Turn>,
    pub timing: Option<Timing>,
    pub work: Work,
}

/// What is known about an attempt that tells whether the next one retries it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Occasion {
    /// JVMs count from 0, in the order in which they started.
    pub jvm: usize,
    /// Numbers the series within which the build retries failed tests; `None` where it retries none.
    pub series: Option<usize>,
    /// TestNG's number for the `<test>` of its suite; 0 under other frameworks.
    pub round: u32,
    /// The framework said that it will try again.
    pub awaits_retry: bool,
    /// Our own runner started the JVM. It runs a test again whose JVM was killed from outside.
    pub is_watched: bool,
}

pub struct Attempts {
    /// The repeats before the latest, which no retry can undo.
    earlier: Option<Box<Row>>,
    latest: Row,
    occasion: Occasion,
    /// Apart from the rows, as a retry takes the place of all else.
    pub first_turn: Option<Turn>,
}

impl Attempts {
    pub fn new(first: Row, occasion: Occasion) -> Self {
        Self { earlier: None, first_turn: first.turn, latest: first, occasion }
    }

    pub fn add(&mut self, next: Row, occasion: Occasion, ledger: &mut Ledger) {
        self.first_turn = self.first_turn.or(next.turn);
        let before = std::mem::replace(&mut self.occasion, occasion);
        if self.latest.outcome == Outcome::Unfinished && before.is_watched {
            self.latest = next;
        } else if self.latest.outcome.is_failure() && occasion.retries(before) {
            let (attempts, timing) = (self.latest.attempts + 1, together(self.latest.timing, next.timing));
            // A retry that was skipped has shown nothing.
            if next.outcome != Outcome::Skip {
                self.latest = next;
            }
            self.latest.attempts = attempts;
            self.latest.timing = timing;
        } else {
            let repeated = std::mem::replace(&mut self.latest, next);
            self.earlier = Some(Box::new(fold(self.earlier.take(), repeated, ledger)));
        }
    }

    /// The worst of all its repeats.
    pub fn outcome(&self) -> Outcome {
        self.earlier.as_ref().map_or(self.latest.outcome, |earlier| earlier.outcome.max(self.latest.outcome))
    }

    /// Gives a pass the failure of what ran around it, such as its class's tear-down.
    pub fn overturn(&mut self, group: &Row, occasion: Occasion) {
        if self.latest.outcome == Outcome::Pass {
            self.latest.outcome = group.outcome;
            self.latest.failure = group.failure.clone();
            // A later series must not undo a failure that it never saw, and this one may.
            self.occasion = occasion;
        }
    }

    pub fn into_row(self, ledger: &mut Ledger) -> Row {
        Row { turn: self.first_turn, ..fold(self.earlier, self.latest, ledger) }
    }
}

impl Occasion {
    /// Whether an attempt on this occasion retries a failure on the one before.
    fn retries(self, before: Self) -> bool {
        let is_by_the_framework = before.awaits_retry && (self.jvm, self.round) == (before.jvm, before.round);
        let is_by_the_build = self.series.is_some() && self.series == before.series;
        is_by_the_framework || is_by_the_build
    }
}

fn fold(earlier: Option<Box<Row>>, repeat: Row, ledger: &mut Ledger) -> Row {
    let Some(mut row) = earlier else { return repeat };
    if repeat.outcome > row.outcome {
        row.outcome = repeat.outcome;
        row.failure = repeat.failure;
        row.duration_ns = repeat.duration_ns;
    }
    row.attempts = row.attempts.max(repeat.attempts);
    row.timing = together(row.timing, repeat.timing);
    ledger.add_repeat(&mut row.work, repeat.work);
    *row
}

/// The build has spent the time of both attempts.
fn together(first: Option<Timing>, second: Option<Timing>) -> Option<Timing> {
    let add = |a: Timing, b: Timing| Timing { own_ns: a.own_ns + b.own_ns, asserts: a.asserts.max(b.asserts) };
    first.into_iter().chain(second).reduce(add)
}

#[cfg(test)]
mod tests {
    use Outcome::*;

    use super::*;

    const PLAIN: Occasion = Occasion { jvm: 0, series: None, round: 0, awaits_retry: false, is_watched: false };
    const RERUNNING: Occasion = Occasion { series: Some(0), ..PLAIN };
    const TO_BE_RETRIED: Occasion = Occasion { awaits_retry: true, ..PLAIN };

    #[track_caller]
    fn check(starts: &[(Outcome, Occasion)], outcome: Outcome, attempts: u32) {
        let row = |outcome| Row { outcome, attempts: 1, ..Row::default() };
        let mut ledger = Ledger::default();
        let mut all = Attempts::new(row(starts[0].0), starts[0].1);
        for &(outcome, occasion) in &starts[1..] {
            all.add(row(outcome), occasion, &mut ledger);
        }
        let folded = all.into_row(&mut ledger);
        assert_eq!((folded.outcome, folded.attempts), (outcome, attempts));
    }

    #[test]
    fn a_repeat_keeps_the_worst_outcome() {
        check(&[(FailAe, PLAIN), (Pass, PLAIN)], FailAe, 1);
        check(&[(Pass, PLAIN), (FailRe, PLAIN), (Pass, PLAIN)], FailRe, 1);
        check(&[(FailAe, PLAIN), (Skip, PLAIN)], FailAe, 1);
    }

    #[test]
    fn a_rerun_by_the_build_takes_the_place_of_a_failure() {
        check(&[(FailAe, RERUNNING), (FailAe, RERUNNING), (Pass, RERUNNING)], Pass, 3);
        check(&[(FailAe, RERUNNING), (Pass, Occasion { jvm: 1, ..RERUNNING })], Pass, 2);
    }

    #[test]
    fn a_pass_is_never_retried() {
        check(&[(Pass, RERUNNING), (Pass, RERUNNING)], Pass, 1);
    }

    #[test]
    fn a_skipped_retry_leaves_the_failure() {
        check(&[(FailAe, RERUNNING), (Skip, RERUNNING)], FailAe, 2);
    }

    #[test]
    fn a_retry_does_not_undo_another_executions_failure() {
        let second = Occasion { series: Some(1), ..PLAIN };
        check(&[(FailAe, RERUNNING), (FailAe, second), (Pass, second)], FailAe, 2);
    }

    #[test]
    fn testng_retries_within_one_test_of_its_suite() {
        check(&[(FailAe, TO_BE_RETRIED), (Pass, PLAIN)], Pass, 2);
        check(&[(FailRe, TO_BE_RETRIED), (Pass, Occasion { round: 7, ..PLAIN })], FailRe, 1);
    }

    #[test]
    fn only_our_own_runner_makes_up_for_a_killed_jvm() {
        let watched = Occasion { is_watched: true, ..PLAIN };
        check(&[(Unfinished, watched), (Pass, Occasion { jvm: 1, ..watched })], Pass, 1);
        check(&[(Unfinished, PLAIN), (Pass, Occasion { jvm: 1, ..PLAIN })], Unfinished, 1);
    }
}
