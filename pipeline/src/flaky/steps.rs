//! Folds what the runner says of cases and classes into one step for each test.

use std::collections::HashMap;

use suitescope_order::{At, Run, Step, Test, Verdict};
use suitescope_profile::class_names::is_within;
use suitescope_profile::{Cause, Status};
use suitescope_runner::{self as runner, Lifetime};

/// The methods that stand in for a class that JUnit cannot run.
const STAND_INS: [&str; 2] = ["initializationError", "warning"];

pub(super) struct Steps<'a> {
    tests: &'a [Test],
    /// By class and method.
    positions: HashMap<(&'a str, &'a str), At>,
}

impl<'a> Steps<'a> {
    pub fn new(tests: &'a [Test]) -> Self {
        let positions = tests.iter().enumerate().map(|(at, test)| ((&test.class[..], &test.method[..]), at));
        Self { tests, positions: positions.collect() }
    }

    /// `order` is what was asked for.
    pub fn fold(&self, order: &[At], verdicts: &[runner::Verdict], lifetime: &Lifetime) -> Run {
        let loss = lifetime.mishaps.last().and_then(|mishap| match &mishap.cause {
            Cause::Timeout(_) => Some(Verdict::Hung),
            Cause::Exit(status) => Some(Verdict::Exited(status.clone())),
            Cause::Broken(_) | Cause::Dependency => None,
        });
        let mut steps = StepList::default();
        let mut failed_classes = Vec::new();
        for (position, said) in verdicts.iter().enumerate() {
            let verdict = match (said.status, &loss) {
                (Status::Failed, Some(loss)) if position + 1 == verdicts.len() => loss.clone(),
                (Status::Failed, _) => Verdict::Failed(said.thrown.clone().unwrap_or_default()),
                (Status::Passed, _) => Verdict::Passed,
                _ => Verdict::Unjudged,
            };
            let method = said.method.as_deref();
            match method.and_then(|method| self.positions.get(&(&said.class, method))) {
                Some(&test) => steps.add(test, verdict),
                None if verdict.is_failure() && method.is_none_or(|method| STAND_INS.contains(&method)) => {
                    let mut members = order.to_vec();
                    members.retain(|&at| is_within(&self.tests[at].class, &said.class));
                    // They take their place here, though it is not known yet which of them still run.
                    members.iter().for_each(|&test| steps.add(test, Verdict::Unjudged));
                    failed_classes.push((members, verdict));
                }
                None => {}
            }
        }
        for (members, failure) in failed_classes {
            steps.fail_class(&members, &failure);
        }
        for change in &lifetime.changes {
            if let Some(step) = self.positions.get(&(&change.class, &change.method)).and_then(|&at| steps.of(at)) {
                step.changed.push(change.global.clone());
            }
        }
        Run { steps: steps.steps, is_cut: loss.is_some() }
    }
}

#[derive(Default)]
struct StepList {
    steps: Vec<Step>,
    /// By test.
    positions: HashMap<At, usize>,
}

impl StepList {
    fn of(&mut self, test: At) -> Option<&mut Step> {
        self.steps.get_mut(*self.positions.get(&test)?)
    }

    /// A test's first failing case decides, or else any that passed.
    fn add(&mut self, test: At, verdict: Verdict) {
        match self.of(test) {
            Some(step) if step.verdict.is_failure() || verdict == Verdict::Unjudged => {}
            Some(step) => step.verdict = verdict,
            None => {
                self.positions.insert(test, self.steps.len());
                self.steps.push(Step { test, verdict, changed: Vec::new() });
            }
        }
    }

    /// A fixture's failure is that of the tests which it kept from running; after the last of them, that of all.
    fn fail_class(&mut self, members: &[At], failure: &Verdict) {
        let mut kept_out = members.to_vec();
        kept_out.retain(|&test| self.of(test).is_some_and(|step| step.verdict == Verdict::Unjudged));
        for &test in if kept_out.is_empty() { members } else { &kept_out } {
            self.add(test, failure.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use suitescope_profile::Mishap;

    use super::*;

    /// The tests are `A#x`, `A#y` and `B#z`. Each word of `said` is a test or a class, and `+`, `-` or `?` for its status.
    #[track_caller]
    fn check(said: &str, hangs: bool, expected: &str) {
        let test =
            |(class, method): (&str, &str)| Test { class: class.into(), method: method.into(), ..Test::default() };
        let tests = [("A", "x"), ("A", "y"), ("B", "z")].map(test);
        let verdict = |word: &str| {
            let (name, sign) = word.split_at(word.len() - 1);
            let (class, method) = name.split_once('#').map_or((name, None), |(class, it)| (class, Some(it.into())));
            let status = match sign {
                "+" => Status::Passed,
                "-" => Status::Failed,
                _ => Status::Skipped,
            };
            runner::Verdict { class: class.into(), method, status, thrown: Some("E".into()) }
        };
        let hang = Mishap { class: String::new(), method: None, cause: Cause::Timeout(Duration::ZERO) };
        let lifetime = Lifetime { mishaps: Vec::from_iter(hangs.then_some(hang)), changes: Vec::new() };
        let run = Steps::new(&tests).fold(&[0, 1, 2], &Vec::from_iter(said.split(' ').map(verdict)), &lifetime);
        let words = run.steps.iter().map(|step| format!("{} {:?}", tests[step.test].method, step.verdict));
        assert_eq!((Vec::from_iter(words).join(", ").replace("(\"E\")", ""), run.is_cut), (expected.into(), hangs));
    }

    #[test]
    fn one_failing_case_fails_its_test_and_a_skipped_one_does_not() {
        check("A#y+ A#x+ A#y- A#x? A#y+ B#z?", false, "y Failed, x Passed, z Unjudged");
    }

    #[test]
    fn a_failed_class_fails_its_tests_where_it_ran() {
        check("A- B#z+", false, "x Failed, y Failed, z Passed");
        check("A#initializationError- B#z+", false, "x Failed, y Failed, z Passed");
        check("A#x+ A#y+ A- B#z+", false, "x Failed, y Failed, z Passed");
    }

    #[test]
    fn a_fixture_that_fails_between_tests_spares_the_earlier_ones() {
        check("A#x+ A- A#y?", false, "x Passed, y Failed");
    }

    #[test]
    fn only_the_last_failure_is_the_hang() {
        check("A#x- A#y-", true, "x Failed, y Hung");
    }
}
