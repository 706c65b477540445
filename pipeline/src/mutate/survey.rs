//! Runs a test alone with no mutant, with more and more isolation until it behaves as it would in a fresh JVM.

use std::collections::BTreeSet;
use std::time::Duration;

use suitescope_builds::Result;
use suitescope_mutants::TestNumber;
use suitescope_mutation::{Mark, Program};
use suitescope_profile::Role;
use suitescope_runner::trials::{Ending, Note, Report, Way};

use super::bench::{Attempt, Bench, Purpose};
use super::ledger::{Baseline, Isolation, Ledger};
use super::subject::{Candidate, LONG};
use super::woven::WovenJar;

/// Added to a test's recorded time, which leaves out its class's fixtures. It may take ten times the sum.
const SET_UP: Duration = Duration::from_secs(4);
const SET_UP_OF_CONTEXT: Duration = Duration::from_secs(30);

/// A test with more steps than this is long, whatever time it was recorded with.
const MANY_STEPS: u64 = 200_000_000;
/// A test that took long is stopped after this many steps, and started again without the sites that have told all they can.
const PREVIEW_STEPS: u64 = 30_000_000;

pub(super) struct Surveyed {
    baseline: Baseline,
    report: Report,
}

pub(super) fn survey(bench: &mut Bench, test: &Candidate, ways: &[Way], program: &Program) -> Result<Surveyed> {
    let mut isolation = if test.uses_context { Isolation::Jvm } else { Isolation::Restored };
    let (mut settled, mut own_jar) = (BTreeSet::new(), None);
    loop {
        let (way, mut report) = run_somehow(bench, test, ways, isolation, own_jar.as_ref())?;
        if report.was_exhausted && own_jar.is_none() {
            let notes = report.notes.iter().flatten().filter(|&&note| note == settled_note(note.mark));
            settled.extend(notes.map(|note| note.mark));
            own_jar = Some(bench.weave(|site| !settled.contains(&site))?);
            isolation = isolation.max(Isolation::Loader);
            continue;
        }
        if let Some(notes) = &mut report.notes {
            notes.extend(settled.iter().copied().map(settled_note));
        }
        match next_isolation(isolation, test, &report, program).filter(|_| !ways.is_empty()) {
            Some(stricter) => isolation = stricter,
            None => return Ok(Surveyed { baseline: baseline_of(test, &report, isolation, way), report }),
        }
    }
}

/// That of a site at which each mutant would have made a difference.
fn settled_note(mark: Mark) -> Note {
    Note { mark, is_site: true, differs: [true; 2] }
}

/// `None` if the report can be trusted, or there is nothing more to try.
fn next_isolation(isolation: Isolation, test: &Candidate, report: &Report, program: &Program) -> Option<Isolation> {
    let is_trusted = match isolation {
        _ if report.ending != Ending::Passed => false,
        Isolation::Restored => !is_hidden(test, report, program) && can_share_classes(report, program),
        Isolation::Loader => !is_hidden(test, report, program),
        Isolation::Jvm | Isolation::InPlace => true,
    };
    match report.ending {
        _ if is_trusted => None,
        // Each try takes long, so only the one that is most like the recording is made.
        Ending::Endless => (isolation < Isolation::Jvm).then_some(Isolation::InPlace),
        _ => isolation.stricter(),
    }
}

fn baseline_of(test: &Candidate, report: &Report, isolation: Isolation, way: usize) -> Baseline {
    let is_long = report.steps > MANY_STEPS;
    Baseline {
        trouble: trouble_of(&report.ending),
        // Its loops run at full speed only in classes that are woven for one mutant.
        isolation: if is_long { isolation.max(Isolation::Loader) } else { isolation },
        way,
        steps: report.steps,
        // Noting the sites of hot loops takes longer than the test, and so may recording them.
        time: if is_long { report.time.min(test.recorded_time.max(LONG)) } else { report.time },
        entered: report.all_notes().filter(|note| !note.is_site).map(|note| note.mark).collect(),
    }
}

impl Baseline {
    /// Whether its trials gain by classes that are woven for their one mutant, which it has to load anew in any case.
    pub fn wants_own_jar(&self) -> bool {
        self.isolation >= Isolation::Loader && self.steps > PREVIEW_STEPS
    }
}

/// The first way in which it passes, or else the first in which it ran.
fn run_somehow(
    bench: &mut Bench,
    test: &Candidate,
    ways: &[Way],
    isolation: Isolation,
    own_jar: Option<&WovenJar>,
) -> Result<(usize, Report)> {
    let own_time = test.recorded_time + if test.uses_context { SET_UP_OF_CONTEXT } else { SET_UP };
    let is_preview = test.is_long() && own_jar.is_none();
    let most_steps = if is_preview { PREVIEW_STEPS } else { u64::MAX };
    let mut best = (0, Report::default());
    for (position, way) in ways.iter().enumerate() {
        let attempt =
            Attempt { call: &test.call, way, isolation, purpose: Purpose::Survey, own_jar, most_steps, own_time };
        let report = bench.run(attempt)?;
        if report.ending == Ending::Passed || report.was_exhausted {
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
