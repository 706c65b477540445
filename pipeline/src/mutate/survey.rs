//! Runs a test alone with no mutant, with more and more isolation until it behaves as it would in a fresh JVM.

use std::time::Duration;

use suitescope_builds::Result;
use suitescope_mutants::TestNumber;
use suitescope_mutation::{Mark, Program};
use suitescope_profile::Role;
use suitescope_runner::trials::{Ending, Note, Report, Way};

use super::bench::{Attempt, Bench, Purpose};
use super::ledger::{Baseline, Isolation, Ledger};
use super::subject::Candidate;

/// Added to a test's recorded time, which leaves out its class's fixtures. It may take ten times the sum.
const SET_UP: Duration = Duration::from_secs(4);
const SET_UP_OF_CONTEXT: Duration = Duration::from_secs(30);

/// A test with more steps than this is long, and takes about this time at least.
const MANY_STEPS: u64 = 200_000_000;
pub(super) const LONG: Duration = Duration::from_secs(1);

pub(super) struct Surveyed {
    baseline: Baseline,
    report: Report,
}

pub(super) fn survey(bench: &mut Bench, test: &Candidate, ways: &[Way], program: &Program) -> Result<Surveyed> {
    let mut isolation = if test.uses_context { Isolation::Jvm } else { Isolation::Restored };
    loop {
        let (way, report) = run_somehow(bench, test, ways, isolation)?;
        let trouble = trouble_of(&report.ending);
        let is_trusted = match isolation {
            _ if trouble.is_some() => false,
            Isolation::Restored => !is_hidden(test, &report, program) && can_share_classes(&report, program),
            Isolation::Loader => !is_hidden(test, &report, program),
            Isolation::Jvm | Isolation::InPlace => true,
        };
        let next = match report.ending {
            // Each try takes long, so only the one that is most like the recording is made.
            Ending::Endless => (isolation < Isolation::Jvm).then_some(Isolation::InPlace),
            _ => isolation.stricter(),
        };
        match next.filter(|_| !is_trusted && !ways.is_empty()) {
            Some(stricter) => isolation = stricter,
            None => {
                let is_long = report.steps > MANY_STEPS;
                // Its loops run at full speed only in classes that are loaded for one mutant.
                let isolation = if is_long { isolation.max(Isolation::Loader) } else { isolation };
                let entered = report.all_notes().filter(|note| !note.is_site).map(|note| note.mark).collect();
                // Noting the sites of hot loops takes longer than the test, and so may recording them.
                let time = if is_long { report.time.min(test.recorded_time.max(LONG)) } else { report.time };
                let baseline = Baseline { trouble, isolation, way, steps: report.steps, time, entered };
                return Ok(Surveyed { baseline, report });
            }
        }
    }
}

/// The first way in which it passes, or else the first in which it ran.
fn run_somehow(bench: &mut Bench, test: &Candidate, ways: &[Way], isolation: Isolation) -> Result<(usize, Report)> {
    let mut best = (0, Report::default());
    for (position, way) in ways.iter().enumerate() {
        let own_time = test.recorded_time + if test.uses_context { SET_UP_OF_CONTEXT } else { SET_UP };
        let attempt =
            Attempt { call: &test.call, way, isolation, purpose: Purpose::Survey, most_steps: u64::MAX, own_time };
        let report = bench.run(attempt)?;
        if report.ending == Ending::Passed {
            return Ok((position, report));
        }
        if best.1.ending == Ending::Absent {
            best = (position, report);
        }
    }
    Ok(best)
}

fn trouble_of(ending: &Ending) -> Option<String> {
    Some(match ending {
        Ending::Passed => return None,
        Ending::Skipped => "is skipped".into(),
        Ending::Absent => "cannot be started".into(),
        Ending::Failed(thrown) => format!("fails with {thrown}"),
        Ending::Endless => "does not end".into(),
        Ending::Exited { status, .. } => format!("ends its JVM ({status})"),
    })
}

/// Whether it seems to have run a copy of the program that a library loaded from the class path, which has no mutants.
fn is_hidden(test: &Candidate, report: &Report, program: &Program) -> bool {
    test.entered_program && report.all_notes().all(|note| program.class_of(note.mark).role != Role::Program)
}

fn can_share_classes(report: &Report, program: &Program) -> bool {
    let marks =
        |notes: &Vec<Note>| notes.iter().filter(|note| !note.is_site).map(|note| note.mark).collect::<Vec<Mark>>();
    let work = report.notes.as_ref().map(marks).unwrap_or_default();
    !report.spoiled_world && !program.must_initialize_anew(report.initializers.iter().map(marks), &work)
}

impl Surveyed {
    pub fn enter_into(self, ledger: &mut Ledger, test: TestNumber, program: &Program) {
        let own = self.report.notes.iter().flatten().map(|note| (note, false));
        let inherited = self.report.initializers.iter().flatten().map(|note| (note, true));
        let passes = self.baseline.trouble.is_none();
        for (note, is_in_initializer) in own.chain(inherited).filter(|(note, _)| note.is_site && passes) {
            for position in program.mutants_at(note.mark) {
                let record = &mut ledger.records[position];
                record.reached.insert(test);
                record.is_in_initializer |= is_in_initializer;
                if note.differs[usize::from(!program.mutants[position].is_first_of_site)] {
                    record.exposed.insert(test);
                }
            }
        }
        ledger.baselines[test as usize] = Some(self.baseline);
    }
}
