//! Replays each JVM's events into the profile's tests and shared work.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::ClassFilter;
use suitescope_profile::class_names::is_within;
use suitescope_profile::{ModuleIndex, Outcome, SharedKind, SharedWork, Test, TestId};
use suitescope_recording::{Case, Ending, Reach, ScopeKind, Series, TestName, Thrown};

use crate::attempts::{Occasion, Row};
use crate::cases::{Blame, Cases};
use crate::inventory::Inventory;
use crate::jvm::{Attempt, Event, JvmRun};
use crate::modules::Modules;
use crate::names::{Namer, Said, Subject};
use crate::outcome::{Judge, describe};
use crate::work::{Done, Ledger};

const UNSEEN: &str = "some of the project's classes were loaded past the agent, so their work is missing; \
                      leave out -XX:AOTCache, or a Java agent that loads them early";

pub struct Rows<'a> {
    inventory: &'a Inventory,
    modules: &'a Modules,
    pub ledger: &'a mut Ledger,
    namer: Namer<'a>,
    subjects: FxHashMap<Subject, Cases>,
    shared: BTreeMap<(SharedKind, ModuleIndex), Done>,
    /// The names of the series of reruns so far; `None` for one that stays in its JVM.
    series: Vec<Option<String>>,
    /// Whether our own runner started the JVMs.
    pub is_watched: bool,
    pub notices: Vec<String>,
    /// Why tests or their work are missing.
    pub gaps: Vec<String>,
}

/// What is known while one JVM's events are replayed.
struct Replay<'r> {
    /// What holds for every test that runs now.
    occasion: Occasion,
    judge: Judge,
    module_of: FxHashMap<&'r str, ModuleIndex>,
    /// For a test whose class is not the project's, or that has none.
    usual_module: ModuleIndex,
    /// TestNG's instances, by round and identity hash, numbered as they come: hashes differ between JVMs.
    instances: FxHashMap<(u32, String), usize>,
    instances_in_round: FxHashMap<u32, usize>,
}

impl<'a> Rows<'a> {
    pub fn new(inventory: &'a Inventory, modules: &'a Modules, ledger: &'a mut Ledger) -> Self {
        Self {
            inventory,
            modules,
            ledger,
            namer: Namer::new(inventory),
            subjects: FxHashMap::default(),
            shared: BTreeMap::new(),
            series: Vec::new(),
            is_watched: false,
            notices: Vec::new(),
            gaps: Vec::new(),
        }
    }

    pub fn replay(&mut self, number: usize, run: &mut JvmRun) {
        let mut work = std::mem::take(&mut run.work);
        let module_of_root =
            |root: u32| Some(self.modules.roots[self.modules.find(&run.roots.get(root as usize)?.0)?].1);
        let named = run.classes.iter().zip(&self.inventory.loaded[number]).rev().filter_map(|(loaded, class)| {
            Some((self.inventory.classes[(*class)? as usize].name.as_str(), module_of_root(loaded.root)?))
        });
        let test_roots = (0..).zip(&run.roots).filter(|(_, root)| root.1).map(|(index, _)| index);
        let loaded_test_root = run.classes.iter().map(|class| class.root).find(|&root| run.roots[root as usize].1);
        let usual_module = loaded_test_root.into_iter().chain(test_roots).find_map(module_of_root).unwrap_or_default();
        let (judge, (instances, instances_in_round)) = (Judge::new(&run.failed_initializers), Default::default());
        let occasion = Occasion { jvm: number, is_watched: self.is_watched, ..Occasion::default() };
        let mut replay =
            Replay { occasion, judge, module_of: named.collect(), usual_module, instances, instances_in_round };

        let mut modules = BTreeSet::new();
        for event in &run.events {
            match event {
                Event::Test(attempt) => {
                    let done =
                        self.ledger.add_up(number, &work.remove(&attempt.scope).unwrap_or_default(), run.jvm.receivers);
                    modules.insert(replay.module(&attempt.name.class));
                    self.add_attempt(&mut replay, attempt, done);
                }
                Event::Group(group) => {
                    self.add_group(&mut replay, &group.class, group.reach, group.failure.as_slice(), &group.members);
                }
                Event::Reruns(series) => replay.occasion.series = self.number_series(series),
            }
        }
        modules.extend(modules.is_empty().then_some(usual_module));
        for (scope, (kind, class)) in BTreeMap::from_iter(&run.shared) {
            let done = self.ledger.add_up(number, &work.remove(scope).unwrap_or_default(), 0);
            let (kind, modules) = match kind {
                ScopeKind::Fixture if !class.is_empty() => {
                    (SharedKind::Fixture(class.clone()), [replay.module(class)].into())
                }
                ScopeKind::Initializer => (SharedKind::Initializer(class.clone()), modules.clone()),
                ScopeKind::Fixture | ScopeKind::Startup => (SharedKind::Startup, modules.clone()),
                ScopeKind::Unowned => (SharedKind::Unowned, modules.clone()),
            };
            for module in modules {
                self.ledger.add_repeat(self.shared.entry((kind.clone(), module)).or_default(), done.clone());
            }
        }
    }

    fn number_series(&mut self, series: &Series) -> Option<usize> {
        let name = match series {
            Series::None => return None,
            Series::ThisExecution => None,
            Series::Named(name) => Some(name.clone()),
        };
        let known = self.series.iter().position(|other| name.is_some() && *other == name);
        Some(known.unwrap_or_else(|| {
            self.series.push(name);
            self.series.len() - 1
        }))
    }

    fn add_attempt(&mut self, replay: &mut Replay, attempt: &Attempt, done: Done) {
        let Attempt { name, failures, ending, duration_ns, .. } = attempt;
        if name.method.trim_end_matches(|c: char| c.is_ascii_digit()) == "initializationError" {
            return self.add_group(replay, &name.class, Reach::WholeClass, failures, &[]);
        }
        if name.method == "warning" && name.class.starts_with("junit.framework.TestSuite$") {
            // A constructor's failure was recorded for its own test.
            let message = describe(failures).and_then(|failure| failure.message).unwrap_or_default();
            let is_told = message.starts_with("Exception in constructor");
            return self
                .notices
                .extend((!is_told).then(|| format!("JUnit warns: {}", message.lines().next().unwrap_or_default())));
        }
        let outcome = match ending {
            None => Outcome::Unfinished,
            Some(_) if !failures.is_empty() => replay.judge.outcome(failures),
            Some(Ending::Skipped) => Outcome::Skip,
            Some(_) => Outcome::Pass,
        };
        let (subject, said) = self.name(replay, name);
        let was_seen = replay.module_of.contains_key(subject.class.as_str());
        if outcome == Outcome::Pass && !was_seen && self.inventory.is_test_class(&subject.class) {
            self.gaps.push(UNSEEN.into());
        }
        let cases = self.subjects.entry(subject).or_default();
        let awaits_retry = *ending == Some(Ending::Retried);
        let key = cases.key(replay.occasion.jvm, said, !awaits_retry);
        let round = if let Case::Invocation { round, .. } = name.case { round } else { 0 };
        let row = Row { outcome, failure: describe(failures), attempts: 1, duration_ns: *duration_ns, done };
        cases.add_run(key, row, Occasion { round, awaits_retry, ..replay.occasion }, self.ledger);
    }

    fn add_group(
        &mut self,
        replay: &mut Replay,
        class: &str,
        reach: Reach,
        failures: &[Vec<Thrown>],
        members: &[TestName],
    ) {
        let outcome = if failures.is_empty() { Outcome::Skip } else { replay.judge.outcome(failures) };
        let verdict = Row { outcome, failure: describe(failures), attempts: 1, ..Row::default() };
        let mut tests: Vec<_> = match reach {
            Reach::Members => members.iter().map(|name| self.name(replay, name)).collect(),
            _ => {
                self.namer.tests_of(replay.module(class), class).into_iter().map(|test| (test, Said::NoCase)).collect()
            }
        };
        tests.retain(|(test, _)| reach != Reach::ThoseThatRan || self.subjects.contains_key(test));
        // JUnit 4 has sent a childless class on as a whole class already, and reports its listeners' faults as a test.
        let mut is_told = class == "Test mechanism" || tests.is_empty() && self.has_failure_within(class);

        // A failure may follow the very cases that it names, so their labels are counted afresh.
        let jvm = replay.occasion.jvm;
        let counter = if outcome == Outcome::Skip { jvm } else { usize::MAX - jvm };
        let is_one_test = class.is_empty() && tests.len() == 1;
        let mut fresh = FxHashSet::default();
        for (test, said) in tests {
            let blame = if is_within(&test.class, class) {
                Blame::Class
            } else if is_one_test {
                Blame::Method
            } else {
                Blame::Other
            };
            let cases = self.subjects.entry(test.clone()).or_default();
            if fresh.insert(test) {
                cases.forget_labels(usize::MAX - jvm);
            }
            let key = cases.key(counter, said, true);
            cases.add_verdict(key, &verdict, replay.occasion, blame);
            is_told = is_told || outcome.is_failure() && cases.has_failure();
        }
        if !is_told && let Some(failure) = &verdict.failure {
            let message = failure.message.as_deref().unwrap_or_default().lines().next().unwrap_or_default();
            let place = if class.is_empty() { "the test engine" } else { class };
            self.gaps.push(format!("{place} failed outside any known test: {}: {message}", failure.kind));
        }
    }

    fn has_failure_within(&self, class: &str) -> bool {
        self.subjects.iter().any(|(test, cases)| is_within(&test.class, class) && cases.has_failure())
    }

    fn name(&mut self, replay: &mut Replay, name: &TestName) -> (Subject, Said) {
        let (subject, mut said) = self.namer.name(replay.module(&name.class), name);
        if let (Said::Label { label, round, .. }, Case::Invocation { .. }) = (&mut said, &name.case) {
            let count = replay.instances_in_round.entry(*round).or_default();
            *label = (replay
                .instances
                .entry((*round, label.clone()))
                .or_insert_with(|| std::mem::replace(count, *count + 1)))
            .to_string();
        }
        (subject, said)
    }

    /// The test classes that have tests and no row, but for those that were left out on purpose.
    pub fn not_run(&mut self, is_entered: impl Fn(u32) -> bool) -> Vec<String> {
        let ran: FxHashSet<_> = self.subjects.keys().map(|test| (test.module, test.class.as_str())).collect();
        let modules = &self.modules.build.modules;
        let filters: Vec<_> = modules.iter().map(|module| ClassFilter::new(&[], &module.left_out)).collect();
        let mut names = BTreeSet::new();
        for &(module, index) in &self.inventory.test_classes {
            let name = &self.inventory.classes[index as usize].name;
            // A nested class that ran without a row is a sample that some test launched.
            let is_sample = name.contains('$') && is_entered(index);
            if is_sample || filters[module as usize].excludes(name) {
                continue;
            }
            let runs = self.namer.runs_with_tests(module, name);
            names.extend(runs.into_iter().filter(|run| !ran.contains(&(module, run))));
        }
        names.into_iter().collect()
    }

    pub fn finish(self) -> (Vec<Test>, Vec<SharedWork>) {
        let mut holders = FxHashMap::<TestId, u32>::default();
        self.subjects.keys().for_each(|test| *holders.entry(test.id.clone()).or_default() += 1);
        let mut tests = Vec::new();
        for (Subject { module, id, class, method }, cases) in self.subjects {
            let id =
                if holders[&id] > 1 { id.in_module(&self.modules.build.modules[module as usize].name) } else { id };
            tests.extend(cases.into_rows(self.ledger).into_iter().map(
                |(case, Row { outcome, failure, attempts, duration_ns, done })| {
                    let (id, class, method, Done { calls, helpers }) =
                        (id.with_case(&case), class.clone(), method.clone(), done);
                    Test {
                        id,
                        module,
                        class,
                        method,
                        outcome,
                        attempts,
                        duration_ns,
                        failure,
                        calls,
                        helpers,
                        turn: None,
                        reads: Vec::new(),
                    }
                },
            ));
        }
        tests.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        let shared = self.shared.into_iter().map(|((kind, module), Done { calls, helpers })| SharedWork {
            kind,
            module,
            methods: calls.iter().map(|call| (call.method, call.trace)).collect(),
            helpers,
            reads: Vec::new(),
        });
        (tests, shared.collect())
    }
}

impl Replay<'_> {
    fn module(&self, class: &str) -> ModuleIndex {
        // An inherited inner class has no class file under the name that it runs as.
        let outermost = || self.module_of.get(class.split('$').next()?);
        self.module_of.get(class).or_else(outermost).copied().unwrap_or(self.usual_module)
    }
}
