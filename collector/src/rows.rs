//! Replays each JVM's events into the profile's rows.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_profile::class_names::is_within;
use suitescope_profile::{Build, Outcome, Test, TestId};
use suitescope_recording::{Case, Ending, Reach, Series, TestName};

use crate::activity::{Attempt, Event, Group};
use crate::attempts::{Occasion, Row};
use crate::cases::{Blame, Cases, Tally};
use crate::inventory::Inventory;
use crate::ledger::{Ledger, Scopes, Work};
use crate::names::{Label, Namer, Said, Subject};
use crate::outcome::describe;
use crate::replay::Replay;

const UNSEEN: &str = "some of the project's classes were loaded past the agent, so their work is missing; \
                      leave out -XX:AOTCache, or a Java agent that loads them early";

/// The "class" under which JUnit 4 reports the faults of its listeners.
const JUNIT_ITSELF: &str = "Test mechanism";

pub struct Rows<'i> {
    inventory: &'i Inventory,
    namer: Namer<'i>,
    subjects: FxHashMap<Subject, Cases>,
    /// The names of the series of retries so far; `None` for one that stays in its JVM.
    series: Vec<Option<String>>,
    pub notices: Vec<String>,
    /// Why tests or their work are missing.
    pub gaps: Vec<String>,
}

impl<'i> Rows<'i> {
    pub fn new(inventory: &'i Inventory) -> Self {
        Self {
            inventory,
            namer: Namer::new(inventory),
            subjects: FxHashMap::default(),
            series: Vec::new(),
            notices: Vec::new(),
            gaps: Vec::new(),
        }
    }

    /// Takes in the events of one JVM. JVMs come in the order in which they started.
    pub fn add(&mut self, events: &[Event], replay: &mut Replay, scopes: &mut Scopes, ledger: &mut Ledger) {
        for event in events {
            match event {
                Event::Test(attempt) => {
                    let work = ledger.add_up(scopes, attempt.scope);
                    replay.tested_modules.insert(replay.module(&attempt.name.class));
                    if let Some(group) = as_broken_class(attempt) {
                        self.add_group(replay, &group);
                    } else if is_junit_warning(&attempt.name) {
                        self.add_warning(attempt);
                    } else {
                        self.add_attempt(replay, attempt, work, ledger);
                    }
                }
                Event::Group(group) => self.add_group(replay, group),
                Event::Reruns(series) => replay.occasion.series = self.number_series(series),
            }
        }
    }

    fn number_series(&mut self, series: &Series) -> Option<usize> {
        let name = match series {
            Series::None => return None,
            Series::ThisExecution => None,
            Series::Named(name) => Some(name.clone()),
        };
        if name.is_some()
            && let Some(known) = self.series.iter().position(|other| *other == name)
        {
            return Some(known);
        }
        self.series.push(name);
        Some(self.series.len() - 1)
    }

    fn add_warning(&mut self, warning: &Attempt) {
        let message = describe(&warning.failures).and_then(|failure| failure.message).unwrap_or_default();
        // A constructor's failure was recorded for its own test.
        if !message.starts_with("Exception in constructor") {
            self.notices.push(format!("JUnit warns: {}", first_line(&message)));
        }
    }

    fn add_attempt(&mut self, replay: &mut Replay, attempt: &Attempt, work: Work, ledger: &mut Ledger) {
        let Attempt { name, failures, ending, duration_ns, .. } = attempt;
        let outcome = match ending {
            None => Outcome::Unfinished,
            Some(_) if !failures.is_empty() => replay.judge.outcome(failures),
            Some(Ending::Skipped) => Outcome::Skip,
            Some(_) => Outcome::Pass,
        };
        let (subject, said) = self.name(replay, name);
        let class = &subject.class;
        if outcome == Outcome::Pass && !replay.has_loaded(class) && self.inventory.is_test_class(class) {
            self.gaps.push(UNSEEN.into());
        }
        let cases = self.subjects.entry(subject).or_default();
        let awaits_retry = *ending == Some(Ending::Retried);
        let key = cases.key(Tally::Tests(replay.occasion.jvm), said, !awaits_retry);
        let round = if let Case::Invocation { round, .. } = name.case { round } else { 0 };
        let turn = Some(replay.next_turn());
        let timing = replay.timings.get(&attempt.scope).copied();
        let row =
            Row { outcome, failure: describe(failures), attempts: 1, duration_ns: *duration_ns, turn, timing, work };
        cases.add_attempt(key, row, Occasion { round, awaits_retry, ..replay.occasion }, ledger);
    }

    /// Gives the group's outcome to its tests. A failure that no row then shows is a gap.
    fn add_group(&mut self, replay: &mut Replay, group: &Group) {
        let Group { class, failures, .. } = group;
        let outcome = if failures.is_empty() { Outcome::Skip } else { replay.judge.outcome(failures) };
        let row = Row { outcome, failure: describe(failures), attempts: 1, ..Row::default() };
        let tests = self.tests_in(replay, group);
        // JUnit 4 has sent a childless class on as a whole class already.
        let mut is_shown = class == JUNIT_ITSELF || tests.is_empty() && self.has_failure_within(class);

        let jvm = replay.occasion.jvm;
        let tally = if outcome == Outcome::Skip { Tally::Tests(jvm) } else { Tally::Failure(jvm) };
        let is_one_test = class.is_empty() && tests.len() == 1;
        let mut met = FxHashSet::default();
        for (test, said) in tests {
            let blame = if is_within(&test.class, class) {
                Blame::Class
            } else if is_one_test {
                Blame::Method
            } else {
                Blame::Other
            };
            let cases = self.subjects.entry(test.clone()).or_default();
            if met.insert(test) {
                cases.restart(Tally::Failure(jvm));
            }
            let key = cases.key(tally, said, true);
            cases.add_group(key, &row, replay.occasion, blame);
            is_shown = is_shown || outcome.is_failure() && cases.has_failure();
        }
        if !is_shown && let Some(failure) = &row.failure {
            let message = first_line(failure.message.as_deref().unwrap_or_default());
            let place = if class.is_empty() { "the test engine" } else { class };
            self.gaps.push(format!("{place} failed outside any known test: {}: {message}", failure.kind));
        }
    }

    fn tests_in(&mut self, replay: &mut Replay, group: &Group) -> Vec<(Subject, Said)> {
        if group.reach == Reach::Members {
            return group.members.iter().map(|name| self.name(replay, name)).collect();
        }
        let mut tests = self.namer.tests_of(replay.module(&group.class), &group.class);
        if group.reach == Reach::ThoseThatRan {
            tests.retain(|test| self.subjects.contains_key(test));
        }
        tests.into_iter().map(|test| (test, Said::NoCase)).collect()
    }

    fn has_failure_within(&self, class: &str) -> bool {
        self.subjects.iter().any(|(test, cases)| is_within(&test.class, class) && cases.has_failure())
    }

    fn name(&mut self, replay: &mut Replay, name: &TestName) -> (Subject, Said) {
        let (subject, mut said) = self.namer.name(replay.module(&name.class), name);
        if let Said::Label { label: Label::Instance(instance), round, .. } = &mut said {
            *instance = replay.instance_number(*round, *instance);
        }
        (subject, said)
    }

    /// The tests that have a row.
    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.subjects.keys()
    }

    /// Sorted by id.
    pub fn into_tests(self, build: &Build, ledger: &mut Ledger) -> Vec<Test> {
        let mut modules_with = FxHashMap::<TestId, u32>::default();
        for subject in self.subjects.keys() {
            *modules_with.entry(subject.id.clone()).or_default() += 1;
        }
        let mut tests = Vec::new();
        for (Subject { module, id, class, method }, cases) in self.subjects {
            let id = if modules_with[&id] > 1 { id.in_module(&build.modules[module as usize].name) } else { id };
            for (case, row) in cases.into_rows(ledger) {
                tests.push(Test {
                    id: id.with_case(&case),
                    module,
                    class: class.clone(),
                    method: method.clone(),
                    outcome: row.outcome,
                    attempts: row.attempts,
                    duration_ns: row.duration_ns,
                    failure: row.failure,
                    calls: row.work.calls,
                    helpers: row.work.helpers,
                    turn: row.turn,
                    reads: row.work.reads,
                    timing: row.timing,
                });
            }
        }
        tests.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        tests
    }
}

/// JUnit 4 reports a class that it cannot run as a test of that class.
fn as_broken_class(attempt: &Attempt) -> Option<Group> {
    if attempt.name.method.trim_end_matches(|c: char| c.is_ascii_digit()) != "initializationError" {
        return None;
    }
    let (class, failures) = (attempt.name.class.clone(), attempt.failures.clone());
    Some(Group { class, reach: Reach::WholeClass, failures, members: Vec::new() })
}

/// JUnit 3 reports what it cannot build as a failing test of its own.
fn is_junit_warning(name: &TestName) -> bool {
    name.method == "warning" && name.class.starts_with("junit.framework.TestSuite$")
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
