//! Tries one test on one mutant. Whatever a warm JVM may have got wrong is tried again with more isolation.

use suitescope_builds::Result;
use suitescope_mutants::TestNumber;
use suitescope_runner::trials::{Call, Ending, Report, Way};

use super::bench::{Attempt, Bench, Purpose};
use super::ledger::{Baseline, Isolation, Record};

/// A test never ends once it has made this many times its own calls and loop turns, and at least the second number.
const STEP_FACTOR: u64 = 1000;
const LEAST_STEPS: u64 = 20_000_000;
/// Likewise, a test with [`Patience::Brief`] is given up after this many times its own, and this many more.
const BRIEF_FACTOR: u64 = 2;
const BRIEF_STEPS: u64 = 20_000;
/// How often a test may miss its framework's own time limit, which a busy machine can make it do, before that counts.
const LATE_TRIES: usize = 3;

pub(super) struct Verdict {
    report: Report,
    /// Whether the test failed in the warm JVM with no mutant too.
    pub was_disturbed: bool,
}

/// A test that passes alone.
#[derive(Clone, Copy)]
pub(super) struct Witness<'a> {
    pub call: &'a Call,
    pub way: &'a Way,
    pub baseline: &'a Baseline,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Patience {
    /// A test that runs much longer than it should is given up, as another may fail sooner than this one is proved endless.
    Brief,
    Full,
}

/// `None` if the test was given up.
pub(super) fn try_test(
    bench: &mut Bench,
    mutant: Purpose,
    test: Witness,
    patience: Patience,
) -> Result<Option<Verdict>> {
    let Witness { call, way, baseline } = test;
    let is_brief = patience == Patience::Brief && baseline.isolation < Isolation::Jvm;
    let most_steps = match is_brief {
        true => baseline.steps.saturating_mul(BRIEF_FACTOR).saturating_add(BRIEF_STEPS),
        false => baseline.steps.saturating_mul(STEP_FACTOR).max(LEAST_STEPS),
    };
    let Baseline { isolation, time: own_time, .. } = *baseline;
    let own_jar = match mutant {
        Purpose::Mutant { placed, .. } if baseline.wants_own_jar() => Some(bench.weave(|site| site == placed.site)?),
        _ => None,
    };
    let mut attempt =
        Attempt { call, way, isolation, purpose: mutant, own_jar: own_jar.as_ref(), most_steps, own_time };
    let mut was_disturbed = false;
    loop {
        let report = run_despite_chance(bench, attempt)?;
        attempt.isolation = match report.ending {
            Ending::Endless if is_brief && report.was_exhausted => return Ok(None),
            _ if attempt.isolation >= Isolation::Jvm => return Ok(Some(Verdict { report, was_disturbed })),
            // A thread that an earlier trial left behind may have ended it.
            Ending::Exited { .. } => Isolation::Jvm,
            Ending::Failed(_) | Ending::Endless => {
                if bench.run(Attempt { purpose: Purpose::Control, ..attempt })?.ending == Ending::Passed {
                    return Ok(Some(Verdict { report, was_disturbed }));
                }
                bench.retire();
                was_disturbed = true;
                Isolation::Jvm
            }
            // A library may have kept what the code gave when the survey ran it.
            _ if !report.was_hit && attempt.isolation == Isolation::Restored => Isolation::Loader,
            _ if !report.was_hit => Isolation::Jvm,
            _ => return Ok(Some(Verdict { report, was_disturbed })),
        };
    }
}

/// Repeats an attempt whose ending may have come from outside: from the system's killer, or from the load.
fn run_despite_chance(bench: &mut Bench, attempt: Attempt) -> Result<Report> {
    let mut tries = 1;
    loop {
        let report = bench.run(attempt)?;
        let most_tries = match &report.ending {
            Ending::Exited { by_signal: true, .. } if attempt.isolation >= Isolation::Jvm => 2,
            Ending::Failed(thrown) if thrown.ends_with("TimedOutException") || thrown.ends_with("TimeoutException") => {
                LATE_TRIES
            }
            _ => 1,
        };
        if tries >= most_tries {
            return Ok(report);
        }
        tries += 1;
    }
}

impl Verdict {
    pub fn enter_into(&self, record: &mut Record, test: TestNumber, baseline: &Baseline) {
        match self.report.ending {
            Ending::Passed | Ending::Skipped | Ending::Absent => record.passed.insert(test),
            Ending::Failed(_) | Ending::Exited { .. } => record.failed.insert(test),
            Ending::Endless => record.endless.insert(test),
        }
        record.has_unknown_strays |= self.report.notes.is_none();
        for note in self.report.all_notes().filter(|note| !baseline.entered.has(note.mark)) {
            record.strays.insert(note.mark);
        }
    }
}
