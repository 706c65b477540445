//! The order of steps in a search: run orders, examine what failed, and look for more victims of each cause.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use fastrand::Rng;
use suitescope_profile::{Outcome, Profile, TestId};

use crate::aim::{Aim, Budget};
use crate::blame::{Blame, Effect, name_of};
use crate::evidence::Trial;
use crate::examine::{Conclusion, Examiner, Suspect};
use crate::findings::{Finding, Kind};
use crate::lab::Lab;
use crate::orders;
use crate::sharing::{Sharing, State};
use crate::spread::spread;
use crate::stage::{Phase, Progress, Run, Stage, Step, Stopped, Verdict};
use crate::suite::{At, Suite};

/// A suite that is too small to earn it still gets this for its aimed orders.
const SMALLEST_BUDGET: Budget = Budget { test_runs: 300, jvms: 48 };
/// A suite earns a JVM for an aimed order with every so many tests.
const TESTS_PER_JVM: usize = 24;
/// More rounds than this also raise the budget.
const USUAL_ROUNDS: usize = 5;
/// So many aimed orders run before what failed is examined, and dropped from the later ones.
const WAVE: usize = 8;
/// A cause that has this many victims is no accident, and its next ones are confirmed with fewer runs.
const ROUTINE: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub rounds: usize,
    pub seed: u64,
    /// The most JVMs at once.
    pub jobs: usize,
}

pub struct Search<'a> {
    lab: Lab<'a>,
    sharing: Sharing,
    settings: Settings,
    random: Rng,
    /// By test: whether its row is wanted, and it has no conclusion yet.
    is_open: Vec<bool>,
    /// They stay open, since a later order may make one pass.
    never_passed: BTreeSet<At>,
    unconfirmed: BTreeSet<At>,
    causes: Vec<Cause>,
    /// Each is here as soon as it is confirmed, so that an interrupted search keeps it.
    findings: Mutex<BTreeMap<At, Finding>>,
    untried_writers: usize,
}

/// A cause that was found for one test, and may hold for others.
struct Cause {
    first: Effect,
    globals: Vec<State>,
    fields: Vec<State>,
    /// How many tests it was confirmed for.
    confirmed: usize,
}

impl<'a> Search<'a> {
    /// `is_wanted` says by test whether its row is. Causes are sought among all.
    pub fn new(
        suite: &'a Suite,
        sharing: Sharing,
        stage: &'a dyn Stage,
        settings: Settings,
        is_wanted: Vec<bool>,
    ) -> Self {
        Self {
            lab: Lab::new(suite, stage, settings.jobs),
            sharing,
            settings,
            random: Rng::with_seed(settings.seed),
            is_open: is_wanted,
            never_passed: BTreeSet::new(),
            unconfirmed: BTreeSet::new(),
            causes: Vec::new(),
            findings: Mutex::default(),
            untried_writers: 0,
        }
    }

    /// Takes the run that the suite was made from as evidence.
    pub fn learn_from(&mut self, profile: &Profile) {
        let suite = self.lab.suite;
        let step = |&test: &At| {
            let cases = suite.tests[test].rows.iter().map(|&row| profile.test(row));
            let verdict = match cases.max_by_key(|case| case.outcome) {
                Some(case) if case.outcome.is_failure() => match case.failure.as_ref().map(|it| it.kind.as_str()) {
                    Some("Timeout") => Verdict::Hung,
                    kind => Verdict::Failed(kind.unwrap_or_default().into()),
                },
                Some(case) if case.outcome == Outcome::Pass => Verdict::Passed,
                _ => Verdict::Unjudged,
            };
            Step { test, verdict, changed: Vec::new() }
        };
        for order in suite.all().chunk_by(|&a, &b| suite.tests[a].jvm == suite.tests[b].jvm) {
            let run = Run { steps: order.iter().map(step).collect(), is_cut: false };
            self.lab.evidence().add(Trial { order: order.to_vec(), run, is_undisturbed: false });
        }
    }

    /// The whole search.
    pub fn run(&mut self) -> Result<(), Stopped> {
        let suite = self.lab.suite;
        // One that always hangs would cost its whole limit in every order.
        let has_hung = |test: At| self.lab.evidence().of(test).iter().any(|it| *it.verdict() == Verdict::Hung);
        let hanging: Vec<At> = suite.all().into_iter().filter(|&test| has_hung(test)).collect();
        let without_hanging =
            |order: &Vec<At>| Vec::from_iter(order.iter().copied().filter(|at| !hanging.contains(at)));

        let whole = orders::whole(suite, self.settings.rounds, &mut self.random);
        self.lab.for_each(Phase::WholeOrders, &whole, |order| self.lab.run_to_the_end(&without_hanging(order)))?;
        self.note_changes();
        let wanted: Vec<At> = suite.all().into_iter().filter(|&test| self.is_open[test]).collect();
        if wanted.len() <= WAVE && wanted.len() < suite.tests.len() {
            self.lab.for_each(Phase::Alone, &wanted, |&test| self.lab.run(&suite.alone(test)))?;
        }
        self.settle(true)?;

        let budget = self.budget();
        let plan = Aim::new(suite, &self.sharing, &self.is_open, &mut self.random).plan(budget);
        self.untried_writers = plan.untried_writers;
        for (number, wave) in plan.orders.chunks(WAVE).enumerate() {
            let progress = Progress { phase: Phase::AimedOrders, done: number * WAVE, total: plan.orders.len() };
            self.lab.for_each_after(progress, wave, |order| {
                self.lab.run_to_the_end(&self.without_settled(&without_hanging(order)))
            })?;
            self.settle(true)?;
        }
        Ok(())
    }

    /// Examines the wanted tests that failed in the recorded run, and looks for no others.
    pub fn explain(&mut self) -> Result<(), Stopped> {
        self.settle(false)
    }

    /// What was confirmed so far.
    pub fn findings(&self) -> Vec<Finding> {
        self.found().values().cloned().collect()
    }

    /// The tests that both passed and failed, or that failed and are skipped alone, for no reason that held up.
    pub fn unconfirmed(&self) -> Vec<TestId> {
        self.ids(self.unconfirmed.iter())
    }

    pub fn never_passed(&self) -> Vec<TestId> {
        self.ids(self.never_passed.iter())
    }

    /// How many tests that write shared state the budget had no order for.
    pub fn untried_writers(&self) -> usize {
        self.untried_writers
    }

    /// With the recorded, the reversed and five seeded orders, this keeps a search that finds nothing under ten suites.
    fn budget(&self) -> Budget {
        let (suite, rounds) = (self.lab.suite, self.settings.rounds.max(USUAL_ROUNDS));
        let scaled = |usual: usize| usual.saturating_mul(rounds) / USUAL_ROUNDS;
        Budget {
            test_runs: scaled((suite.cost_of(&suite.all()) * 5 / 2).max(SMALLEST_BUDGET.test_runs)),
            jvms: scaled((suite.tests.len() / TESTS_PER_JVM).max(SMALLEST_BUDGET.jvms)),
        }
    }

    fn note_changes(&mut self) {
        let evidence = self.lab.evidence();
        for test in self.lab.suite.all() {
            for global in evidence.of(test).iter().flat_map(|it| &it.step().changed) {
                self.sharing.note_change(test, global);
            }
        }
    }

    /// The first test of an aimed order stays, as it is there to write.
    fn without_settled(&self, order: &[At]) -> Vec<At> {
        let found = self.found();
        let is_needed = |at: &At| !found.contains_key(at) || self.lab.suite.block_of(*at).len() > 1;
        order.iter().take(1).chain(order.iter().skip(1).filter(|at| is_needed(at))).copied().collect()
    }

    /// Comes to a conclusion on every open test that has failed. With `spreads`, also on those that this turns up.
    fn settle(&mut self, spreads: bool) -> Result<(), Stopped> {
        loop {
            let mut suspects = self.new_suspects()?;
            if suspects.is_empty() {
                return Ok(());
            }
            for cause in 0..self.causes.len() {
                self.try_cause(cause, &mut suspects)?;
            }
            let total = suspects.len();
            while let Some(suspect) = suspects.pop_front() {
                self.lab.stage.show(Progress { phase: Phase::Shrinking, done: total - suspects.len() - 1, total });
                if self.conclude(suspect)? {
                    self.try_cause(self.causes.len() - 1, &mut suspects)?;
                    if spreads {
                        self.spread(self.causes.len() - 1)?;
                    }
                }
            }
        }
    }

    fn new_suspects(&mut self) -> Result<VecDeque<Suspect>, Stopped> {
        let mut failed = self.lab.suite.all();
        let evidence = self.lab.evidence();
        failed.retain(|&test| self.is_open[test] && evidence.has_outcome(test, false));
        failed.retain(|&test| !self.never_passed.contains(&test) || evidence.has_outcome(test, true));
        drop(evidence);
        let alone = |&test: &At| self.lab.verdict(&self.lab.suite.alone(test), test);
        let mut suspects = VecDeque::new();
        for (verdict, test) in self.lab.for_each(Phase::Alone, &failed, alone)?.into_iter().zip(failed) {
            self.never_passed.remove(&test);
            match verdict.has_passed() {
                Some(passes_alone) => suspects.push_back(Suspect { test, passes_alone }),
                None => self.give_up_on(test),
            }
        }
        Ok(suspects)
    }

    /// Says whether it found a new cause.
    fn conclude(&mut self, suspect: Suspect) -> Result<bool, Stopped> {
        let test = suspect.test;
        match self.examiner().examine(suspect)? {
            Conclusion::Depends(effect) => {
                let globals = self.blame().globals(&effect)?;
                let fields = self.blame().fields(&effect, &globals);
                self.add_dependent(&effect, &globals);
                self.is_open[test] = false;
                self.causes.push(Cause { first: effect, globals, fields, confirmed: 1 });
                return Ok(true);
            }
            Conclusion::Random(failure) => {
                let finding = self.finding(test, Kind::Random, &failure.trial.order);
                self.found().insert(test, finding);
                self.is_open[test] = false;
            }
            Conclusion::NeverPassed => drop(self.never_passed.insert(test)),
            Conclusion::Unconfirmed => self.give_up_on(test),
        }
        Ok(false)
    }

    fn give_up_on(&mut self, test: At) {
        self.is_open[test] = false;
        self.unconfirmed.insert(test);
    }

    /// Takes the suspects that a known cause explains off the list.
    fn try_cause(&mut self, cause: usize, suspects: &mut VecDeque<Suspect>) -> Result<(), Stopped> {
        let first = self.causes[cause].first.clone();
        let has_followed = |suspect: &Suspect| {
            let evidence = self.lab.evidence();
            evidence.with_outcome(suspect.test, first.has_passed).any(|it| it.follows_all(&first.cause))
        };
        let likely: Vec<Suspect> =
            suspects.iter().copied().filter(|it| it.passes_alone != first.has_passed && has_followed(it)).collect();
        let mut done = 0;
        while done < likely.len() {
            let known = &self.causes[cause];
            let wanted = if known.confirmed < ROUTINE { ROUTINE - known.confirmed } else { likely.len() };
            let part = &likely[done..likely.len().min(done + wanted)];
            let progress = Progress { phase: Phase::Confirming, done, total: likely.len() };
            let explained = self.lab.for_each_after(progress, part, |&suspect| self.confirm(suspect, known))?;
            for test in explained.into_iter().flatten() {
                self.is_open[test] = false;
                self.causes[cause].confirmed += 1;
            }
            done += part.len();
        }
        suspects.retain(|suspect| self.is_open[suspect.test]);
        Ok(())
    }

    /// Gives the test, if the cause holds for it.
    fn confirm(&self, suspect: Suspect, cause: &Cause) -> Result<Option<At>, Stopped> {
        let is_routine = cause.confirmed >= ROUTINE && self.fits_so_far(suspect, cause);
        let Some(effect) = self.examiner().try_cause(suspect, &cause.first.cause, is_routine)? else { return Ok(None) };
        let globals =
            if is_routine && cause.globals.is_empty() { Vec::new() } else { self.blame().globals(&effect)? };
        self.add_dependent(&effect, &globals);
        Ok(Some(suspect.test))
    }

    /// Whether it reads the cause's state, has often ended as it does alone, and only after the cause otherwise.
    fn fits_so_far(&self, Suspect { test, passes_alone }: Suspect, cause: &Cause) -> bool {
        let evidence = self.lab.evidence();
        cause.fields.iter().chain(&cause.globals).any(|state| self.sharing.is_read(state, test))
            && evidence.with_outcome(test, passes_alone).count() >= 3
            && evidence.with_outcome(test, !passes_alone).all(|it| it.follows_all(&cause.first.cause))
    }

    /// Runs the other readers of a cause's state in the way that showed its first test.
    fn spread(&mut self, cause: usize) -> Result<(), Stopped> {
        let Cause { first, globals, fields, .. } = &self.causes[cause];
        let states = [&globals[..], fields].concat();
        let mut aim = Aim::new(self.lab.suite, &self.sharing, &self.is_open, &mut self.random);
        if !first.has_passed {
            return spread(&self.lab, first, aim.followers(&first.cause, &states));
        }
        self.lab.run_to_the_end(&aim.without_cause(&first.cause, &states))
    }

    fn add_dependent(&self, effect: &Effect, globals: &[State]) {
        let states = [&self.blame().fields(effect, globals), globals].concat();
        let (kind, failing_order) = match effect.has_passed {
            true => (Kind::Brittle, self.lab.suite.alone(effect.test)),
            false => (Kind::Victim, effect.order.clone()),
        };
        let finding = Finding {
            because_of: self.ids(effect.cause.iter()),
            state: Vec::from_iter(states.iter().map(name_of).collect::<BTreeSet<_>>()),
            writes: self.blame().writes(&effect.cause, &states),
            ..self.finding(effect.test, kind, &failing_order)
        };
        self.found().insert(effect.test, finding);
    }

    fn finding(&self, test: At, kind: Kind, failing_order: &[At]) -> Finding {
        let evidence = self.lab.evidence();
        let failure = evidence.with_outcome(test, false).filter(|it| it.trial.order == failing_order).last();
        Finding {
            id: self.lab.suite.tests[test].id.clone(),
            kind,
            because_of: Vec::new(),
            state: Vec::new(),
            writes: Vec::new(),
            failure: failure.map(|it| it.verdict().failure()).unwrap_or_default(),
            failing_order: self.ids(failing_order.iter()),
            replay: String::new(),
        }
    }

    fn ids<'t>(&self, tests: impl Iterator<Item = &'t At>) -> Vec<TestId> {
        tests.map(|&test| self.lab.suite.tests[test].id.clone()).collect()
    }

    fn found(&self) -> MutexGuard<'_, BTreeMap<At, Finding>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn examiner(&self) -> Examiner<'_> {
        Examiner { lab: &self.lab, sharing: &self.sharing, rounds: self.settings.rounds }
    }

    fn blame(&self) -> Blame<'_> {
        Blame { lab: &self.lab, sharing: &self.sharing }
    }
}
