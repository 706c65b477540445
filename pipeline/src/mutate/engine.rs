//! Fills the ledger, module by module: the survey of its tests, and then the trials of the mutants that they reach.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use suitescope_builds::{At, Builder};
use suitescope_mutants::TestNumber;
use suitescope_mutation::{Mark, Weaving, write_jar};
use suitescope_profile::{Module, ModuleIndex, Target};
use suitescope_runner::trials::{Lab, Way};

use super::bench::{Bench, Purpose, Workshop};
use super::error::Error;
use super::ledger::{Ledger, Record};
use super::memory::Memory;
use super::mirror::{Original, Plan};
use super::order::Order;
use super::request::{Progress, Request};
use super::subject::Subject;
use super::survey::survey;
use super::verdict::try_test;
use crate::results::{Kept, Results};
use crate::threads::side_by_side;

/// The ledger is saved this often, unless that would take more than a small share of the time.
const SAVE_EVERY: Duration = Duration::from_secs(1);
const WORK_PER_SAVE: u32 = 30;
/// A test gets more isolation for good once it has failed this often with no mutant in a warm JVM.
const MOST_DISTURBANCES: u32 = 3;

pub(super) struct Findings {
    pub subject: Subject,
    pub ledger: Ledger,
    /// The sites that no class had room for, so that their mutants have no status.
    pub unwoven: Vec<Mark>,
}

struct Engine<'a> {
    request: &'a Request<'a>,
    subject: &'a Subject,
    results: &'a Results,
    builder: &'a Builder,
    state: Mutex<State>,
}

struct State {
    memory: Memory,
    next_save: Instant,
    disturbances: HashMap<TestNumber, u32>,
    /// By mutant: whether it has its status.
    is_done: Vec<bool>,
    done: usize,
    remembered: usize,
}

/// One module's tests on one weaving of its classes. Only a method that is too long for all its sites needs a second.
struct Round<'a> {
    module: ModuleIndex,
    /// By class of tests.
    ways: &'a HashMap<&'a str, Vec<Way>>,
    to_survey: Vec<TestNumber>,
    /// The wanted mutants that are woven in.
    mutants: Vec<usize>,
}

pub(super) fn find(request: &Request, results: &Results, builder: &Builder) -> Result<Findings, Error> {
    let subject = Subject::of(request)?;
    let mut memory = Memory::empty(&subject, request.profile);
    if request.remembers {
        Memory::check_replaceable(results)?;
        // One that is damaged, or of another release, only costs time.
        if let Ok(Some(earlier)) = Memory::load(results.dir()) {
            memory.recall(earlier, &subject);
        }
    }
    let is_done = vec![false; subject.is_wanted.len()];
    let next_save = Instant::now() + SAVE_EVERY;
    let state = State { memory, next_save, disturbances: HashMap::new(), is_done, done: 0, remembered: 0 };
    let engine = Engine { request, subject: &subject, results, builder, state: Mutex::new(state) };
    let modules = (0..).zip(&request.build.modules);
    let unwoven: Result<Vec<_>, _> = modules.map(|(index, module)| engine.run_module(index, module)).collect();
    let memory = engine.state.into_inner().unwrap_or_else(PoisonError::into_inner).memory;
    if request.remembers {
        memory.save(results)?;
    }
    Ok(Findings { unwoven: unwoven?.concat(), subject, ledger: memory.ledger })
}

impl Engine<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the sites that could not be woven.
    fn run_module(&self, index: ModuleIndex, module: &Module) -> Result<Vec<Mark>, Error> {
        let Subject { program, tests, is_wanted, .. } = self.subject;
        let own: Vec<TestNumber> =
            (0..).zip(tests).filter(|(_, test)| test.module == index).map(|(at, _)| at).collect();
        if own.is_empty() {
            return Ok(Vec::new());
        }
        let log = self.builder.runner_log()?;
        let lab = Lab::new(self.builder, module, &log)?;
        let mut ways = HashMap::new();
        for call in own.iter().map(|&test| &tests[test as usize].call) {
            ways.entry(call.class.as_str()).or_insert_with(|| lab.ways(call));
        }

        let mut sites: Vec<Mark> = program.mutants.iter().map(|placed| placed.site).collect();
        sites.retain(|&site| program.is_visible(site, index));
        sites.dedup();
        let mut to_survey = own.clone();
        to_survey.retain(|&test| self.state().memory.ledger.baselines[test as usize].is_none());
        loop {
            let weaving = Weaving::new(program, index, &|site| sites.binary_search(&site).is_ok());
            let woven = sites.iter().filter(|site| weaving.left_out.binary_search(site).is_err());
            let mutants = woven.flat_map(|&site| program.mutants_at(site)).filter(|&at| is_wanted[at]).collect();
            self.run_round(Round { module: index, ways: &ways, to_survey, mutants }, &weaving, &lab)?;
            if weaving.left_out.is_empty() || weaving.left_out == sites {
                return Ok(weaving.left_out);
            }
            sites = weaving.left_out;
            to_survey = self.tests_entering(&sites, &own);
        }
    }

    /// The passing tests that enter a method with one of these sites.
    fn tests_entering(&self, sites: &[Mark], among: &[TestNumber]) -> Vec<TestNumber> {
        let program = &self.subject.program;
        let mut methods: Vec<_> =
            sites.iter().map(|&site| program.mutants[program.mutants_at(site).start].method).collect();
        methods.dedup();
        let ledger = &self.state().memory.ledger;
        let enters = |&test: &TestNumber| {
            ledger.passing(test).is_some_and(|it| methods.iter().any(|&mark| it.entered.has(mark)))
        };
        among.iter().copied().filter(enters).collect()
    }

    fn run_round(&self, mut round: Round, weaving: &Weaving, lab: &Lab) -> Result<(), Error> {
        if round.to_survey.is_empty() && round.mutants.iter().all(|&at| self.untried(at, round.module).is_empty()) {
            self.pass_over_settled(&mut round);
            return Ok(());
        }
        let scratch = suitescope_builds::scratch()?;
        let woven = scratch.path().join("woven.jar");
        write_jar(weaving, &woven).at(&woven)?;
        let workdir = &self.request.build.modules[round.module as usize].workdir;
        let plan = self.plan_of_mirror(round.module);
        let workshop = Workshop { lab, program: &self.subject.program, woven: &woven, plan: &plan, workdir };
        let mut benches: Vec<_> = (0..self.request.jobs.max(1)).map(|_| Bench::new(&workshop)).collect();

        // The long ones go first, so that none is left to run by itself at the end.
        round.to_survey.sort_by_key(|&test| Reverse(self.subject.tests[test as usize].recorded_time.as_secs()));
        let surveyed = AtomicUsize::new(0);
        share(&mut benches, &round.to_survey, |bench, &test| {
            self.survey_test(bench, test, &round)?;
            (self.request.on_progress)(Progress::Surveying {
                done: surveyed.fetch_add(1, Relaxed) + 1,
                total: round.to_survey.len(),
            });
            Ok(())
        })?;

        self.pass_over_settled(&mut round);
        let mutants = &self.subject.program.mutants;
        let by_method: Vec<_> = round.mutants.chunk_by(|&a, &b| mutants[a].method == mutants[b].method).collect();
        share(&mut benches, &by_method, |bench, of_method| {
            let mut order = Order::default();
            of_method.iter().try_for_each(|&mutant| self.try_mutant(bench, mutant, &mut order, &round))
        })
    }

    fn plan_of_mirror(&self, module: ModuleIndex) -> Plan {
        let Request { build, profile, .. } = self.request;
        let is_class = |target: &Target| matches!(target, Target::File(name) if name.ends_with(".class"));
        // A cross run's build also has the other version's modules, which lie elsewhere.
        let mut tested = (*build).clone();
        tested.modules.retain(|module| !module.tests.is_empty());
        Plan::of(&Original {
            root: &tested.root(),
            workdir: &build.modules[module as usize].workdir,
            results: self.results.dir(),
            with_classes: profile.reads.iter().any(|read| is_class(&read.target)),
        })
    }

    fn survey_test(&self, bench: &mut Bench, number: TestNumber, round: &Round) -> Result<(), Error> {
        let (test, program) = (&self.subject.tests[number as usize], &self.subject.program);
        let surveyed = survey(bench, test, &round.ways[test.call.class.as_str()], program)?;
        let mut state = self.state();
        surveyed.enter_into(&mut state.memory.ledger, number, program);
        self.save_if_due(&mut state)
    }

    /// Takes the mutants that need no trial out of the round.
    fn pass_over_settled(&self, round: &mut Round) {
        let (settled, open) = round.mutants.iter().partition(|&&at| self.untried(at, round.module).is_empty());
        round.mutants = open;
        let mut state = self.state();
        for mutant in Vec::into_iter(settled) {
            let is_new = self.count_as_done(&mut state, mutant, round.module);
            state.remembered += usize::from(is_new);
        }
        self.tell_progress(&state);
    }

    /// The module's tests that may still kill it.
    fn untried(&self, mutant: usize, module: ModuleIndex) -> Vec<TestNumber> {
        let ledger = &self.state().memory.ledger;
        let is_usable =
            |&test: &TestNumber| self.subject.tests[test as usize].module == module && ledger.passing(test).is_some();
        ledger.records[mutant].untried(self.request.is_matrix).filter(is_usable).collect()
    }

    fn try_mutant(&self, bench: &mut Bench, mutant: usize, order: &mut Order, round: &Round) -> Result<(), Error> {
        let (placed, tests) = (&self.subject.program.mutants[mutant], &self.subject.tests);
        let mut untried = self.untried(mutant, round.module);
        let is_in_initializer = {
            let ledger = &self.state().memory.ledger;
            let rank = |&test: &TestNumber| {
                Some(order.rank(&placed.mutant, test, &tests[test as usize].call, ledger.passing(test)?))
            };
            untried.sort_by_cached_key(rank);
            ledger.records[mutant].is_in_initializer
        };
        for test in untried {
            let Some(baseline) = self.state().memory.ledger.passing(test).cloned() else { continue };
            let call = &tests[test as usize].call;
            let Some(way) = round.ways[call.class.as_str()].get(baseline.way) else { continue };
            let verdict = try_test(bench, Purpose::Mutant { placed, is_in_initializer }, call, way, &baseline)?;

            let mut state = self.state();
            if verdict.was_disturbed {
                state.note_disturbance(test);
            }
            let record: &mut Record = &mut state.memory.ledger.records[mutant];
            verdict.enter_into(record, test, &baseline);
            let is_killer = !record.passed.has(test);
            self.save_if_due(&mut state)?;
            if is_killer && !self.request.is_matrix {
                order.note_kill(test);
                break;
            }
        }
        let mut state = self.state();
        self.count_as_done(&mut state, mutant, round.module);
        self.tell_progress(&state);
        Ok(())
    }

    /// Unless a later module's tests may still reach it. Says whether that is news.
    fn count_as_done(&self, state: &mut State, mutant: usize, module: ModuleIndex) -> bool {
        let (program, modules) = (&self.subject.program, self.request.build.modules.len() as ModuleIndex);
        let is_settled = !self.request.is_matrix && state.memory.ledger.records[mutant].is_detected();
        let is_last = !(module + 1..modules).any(|later| program.is_visible(program.mutants[mutant].site, later));
        let is_new = (is_settled || is_last) && !std::mem::replace(&mut state.is_done[mutant], true);
        state.done += usize::from(is_new);
        is_new
    }

    fn tell_progress(&self, state: &State) {
        let total = self.subject.is_wanted.iter().filter(|&&is_wanted| is_wanted).count();
        (self.request.on_progress)(Progress::Judging { done: state.done, total, remembered: state.remembered });
    }

    fn save_if_due(&self, state: &mut State) -> Result<(), Error> {
        let start = Instant::now();
        if self.request.remembers && start >= state.next_save {
            state.memory.save(self.results)?;
            state.next_save = Instant::now() + SAVE_EVERY.max(start.elapsed() * WORK_PER_SAVE);
        }
        Ok(())
    }
}

impl State {
    fn note_disturbance(&mut self, test: TestNumber) {
        let count = self.disturbances.entry(test).or_default();
        *count += 1;
        if count.is_multiple_of(MOST_DISTURBANCES)
            && let Some(baseline) = &mut self.memory.ledger.baselines[test as usize]
        {
            baseline.isolation = baseline.isolation.for_disturbed();
        }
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
