//! One module's tests on one weaving of its classes: their survey, and then the trials of the mutants that they reach.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use suitescope_mutants::TestNumber;
use suitescope_profile::ModuleIndex;
use suitescope_runner::trials::Way;

use super::bench::{Bench, Purpose};
use super::error::Error;
use super::journal::Journal;
use super::order::Order;
use super::request::{Progress, Request};
use super::subject::{Candidate, Subject};
use super::survey::survey;
use super::verdict::{Patience, Witness, try_test};
use crate::threads::side_by_side;

/// Once a mutant has kept this many tests running long, the first of them is run to its end.
const MOST_GIVEN_UP: usize = 25;

pub(super) struct Round<'a> {
    pub request: &'a Request<'a>,
    pub subject: &'a Subject,
    pub journal: &'a Journal<'a>,
    pub module: ModuleIndex,
    /// By class of tests.
    pub ways: &'a HashMap<&'a str, Vec<Way>>,
    /// The tests to survey, by their recorded times. The longest of the long ones comes first.
    pub quick: Vec<TestNumber>,
    pub long: Vec<TestNumber>,
    /// The wanted mutants that are woven in.
    pub mutants: Vec<usize>,
}

/// The quick tests kill most mutants while the long ones are still being surveyed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    QuickTests,
    AllTests,
}

enum Task<'a> {
    Survey(TestNumber),
    /// Mutants of one method.
    Try(&'a [usize]),
}

impl Round<'_> {
    /// Whether any test has to run. If none does, its mutants are counted as done.
    pub fn has_work(&self) -> bool {
        !self.quick.is_empty() || !self.long.is_empty() || !self.open_mutants(Pass::AllTests).is_empty()
    }

    pub fn run(&self, benches: &mut [Bench]) -> Result<(), Error> {
        let surveyed = AtomicUsize::new(0);
        share(benches, &self.quick, |bench, &test| {
            self.survey_test(bench, test)?;
            let done = surveyed.fetch_add(1, Relaxed) + 1;
            (self.request.on_progress)(Progress::Surveying { done, total: self.quick.len() });
            Ok(())
        })?;

        let (open, mutants) = (self.open_mutants(Pass::QuickTests), &self.subject.program.mutants);
        // A matrix learns nothing from a neighbour's killer, and one method's endless mutants can outlast all other work.
        let go_together = |&a: &usize, &b: &usize| !self.request.is_matrix && mutants[a].method == mutants[b].method;
        let by_method = open.chunk_by(go_together).map(Task::Try);
        let tasks: Vec<_> = self.long.iter().copied().map(Task::Survey).chain(by_method).collect();
        share(benches, &tasks, |bench, task| match *task {
            Task::Survey(test) => self.survey_test(bench, test),
            Task::Try(neighbours) => {
                let mut order = Order::default();
                neighbours.iter().try_for_each(|&mutant| self.try_mutant(bench, mutant, &mut order, Pass::QuickTests))
            }
        })?;

        // What is left for the long tests is too slow to hand out by the method.
        share(benches, &self.open_mutants(Pass::AllTests), |bench, &mutant| {
            self.try_mutant(bench, mutant, &mut Order::default(), Pass::AllTests)
        })
    }

    fn test(&self, number: TestNumber) -> &Candidate {
        &self.subject.tests[number as usize]
    }

    fn survey_test(&self, bench: &mut Bench, number: TestNumber) -> Result<(), Error> {
        let (test, program) = (self.test(number), &self.subject.program);
        let surveyed = survey(bench, test, &self.ways[test.call.class.as_str()], program)?;
        self.journal.write(|ledger| surveyed.enter_into(ledger, number, program))
    }

    /// Those that need a trial. The others are counted as done, if they are.
    fn open_mutants(&self, pass: Pass) -> Vec<usize> {
        let (mut idle, open): (Vec<_>, _) = self.mutants.iter().partition(|&&at| self.untried(at, pass).is_empty());
        idle.retain(|&mutant| self.is_done(mutant, pass));
        self.journal.note_done(idle, false);
        open
    }

    /// The module's tests that may still kill it.
    fn untried(&self, mutant: usize, pass: Pass) -> Vec<TestNumber> {
        let is_due =
            |test| self.test(test).module == self.module && (pass == Pass::AllTests || !self.test(test).is_long());
        self.journal.read(|ledger| {
            let tests = ledger.records[mutant].untried(self.request.is_matrix);
            tests.filter(|&test| is_due(test) && ledger.passing(test).is_some()).collect()
        })
    }

    /// For a mutant that this pass has no more to do for: whether no later pass or module has either.
    fn is_done(&self, mutant: usize, pass: Pass) -> bool {
        let (program, modules) = (&self.subject.program, self.request.build.modules.len() as ModuleIndex);
        let is_seen_later = (self.module + 1..modules).any(|it| program.is_visible(program.mutants[mutant].site, it));
        let is_killed = !self.request.is_matrix && self.journal.read(|ledger| ledger.records[mutant].is_detected());
        let awaits_survey = pass == Pass::QuickTests && !self.long.is_empty();
        is_killed || !is_seen_later && !awaits_survey && self.untried(mutant, Pass::AllTests).is_empty()
    }

    fn try_mutant(&self, bench: &mut Bench, mutant: usize, order: &mut Order, pass: Pass) -> Result<(), Error> {
        let mut untried = VecDeque::from(self.ranked(mutant, order, pass));
        let mut given_up = VecDeque::new();
        loop {
            // A matrix needs every test's verdict anyway.
            let is_hopeful = !self.request.is_matrix && given_up.len() < MOST_GIVEN_UP && !untried.is_empty();
            let (test, patience) = match is_hopeful {
                true => (untried.pop_front(), Patience::Brief),
                false => (given_up.pop_front().or_else(|| untried.pop_front()), Patience::Full),
            };
            let Some(test) = test else { break };
            match self.try_pair(bench, mutant, test, patience)? {
                None => given_up.push_back(test),
                Some(true) if !self.request.is_matrix => {
                    order.note_kill(test);
                    break;
                }
                Some(_) => {}
            }
        }
        self.journal.note_done(self.is_done(mutant, pass).then_some(mutant), true);
        Ok(())
    }

    /// The mutant's untried tests, in the order in which to try them.
    fn ranked(&self, mutant: usize, order: &Order, pass: Pass) -> Vec<TestNumber> {
        let (mut untried, mutant) = (self.untried(mutant, pass), &self.subject.program.mutants[mutant].mutant);
        self.journal.read(|ledger| {
            untried.sort_by_cached_key(|&test| {
                Some(order.rank(mutant, test, &self.test(test).call, ledger.passing(test)?))
            });
        });
        untried
    }

    /// Whether the test kills the mutant; `None` if it was given up.
    fn try_pair(
        &self,
        bench: &mut Bench,
        mutant: usize,
        test: TestNumber,
        patience: Patience,
    ) -> Result<Option<bool>, Error> {
        let baseline = &self.journal.read(|ledger| ledger.passing(test).cloned().unwrap_or_default());
        let is_in_initializer = self.journal.read(|ledger| ledger.records[mutant].is_in_initializer);
        let call = &self.test(test).call;
        let witness = Witness { call, way: &self.ways[call.class.as_str()][baseline.way], baseline };
        let purpose = Purpose::Mutant { placed: &self.subject.program.mutants[mutant], is_in_initializer };
        let Some(verdict) = try_test(bench, purpose, witness, patience)? else { return Ok(None) };
        if verdict.was_disturbed {
            self.journal.note_disturbance(test);
        }
        self.journal.write(|ledger| verdict.enter_into(&mut ledger.records[mutant], test, baseline))?;
        Ok(Some(self.journal.read(|ledger| !ledger.records[mutant].passed.has(test))))
    }
}

/// Each bench takes the next item until none is left, or one of them fails.
fn share<'b, T: Sync>(
    benches: &mut [Bench<'b>],
    items: &[T],
    work: impl Fn(&mut Bench<'b>, &T) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let next = AtomicUsize::new(0);
    let work_through = |bench: &mut Bench<'b>| {
        while let Some(item) = items.get(next.fetch_add(1, Relaxed)) {
            work(bench, item).inspect_err(|_| next.store(items.len(), Relaxed))?;
        }
        Ok(())
    };
    side_by_side(benches.iter_mut().take(items.len()), work_through).into_iter().collect()
}
