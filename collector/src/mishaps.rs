//! Gives outcomes to the tests that a hang, an exit or a class that would not load kept from getting one.

use std::collections::{HashMap, HashSet};

use suitescope_bytecode::discover::{NamedClass, runs_within, test_methods};
use suitescope_classfile::{ClassFile, binary_name, descriptor, text};
use suitescope_profile::class_names::is_within;
use suitescope_profile::{Cause, Class, Failure, Mishap, ModuleIndex, Outcome, Profile, Role, Selected, Test, TestId};

use crate::outcome::{outcome_of_trace, unfinished};

/// The mishaps of some of one module's tests.
pub struct Casualties<'a> {
    pub module: ModuleIndex,
    /// What the runner was asked to run. No other test gets a row.
    pub selected: &'a [Selected],
    pub mishaps: Vec<Mishap>,
}

/// `on_exit` is the outcome of a test that ends its JVM.
pub fn settle(profile: &mut Profile, all: &[Casualties], on_exit: Outcome) {
    // Only a test that had begun has lost work.
    let open = profile.tests.iter().filter(|test| test.outcome == Outcome::Unfinished);
    let open: HashSet<_> = open.map(|test| test.id.clone()).collect();
    for casualties in all.iter().filter(|casualties| !casualties.mishaps.is_empty()) {
        profile.run.is_amended = true;
        let expected = casualties.expected_tests(profile);
        for mishap in &casualties.mishaps {
            Blow::of(mishap, casualties.module, on_exit).strike(profile, &expected);
        }
    }
    profile.tests.sort_by(|a, b| a.id.cmp(&b.id));
    profile.run.incomplete.extend(unfinished(profile.tests.iter().filter(|test| open.contains(&test.id))));
    let ran: HashSet<&str> = profile.tests.iter().map(|test| test.class.as_str()).collect();
    profile.run.not_run.retain(|class| !ran.contains(class.as_str()));
}

/// A mishap, with what it means for the tests that it befalls.
struct Blow<'m> {
    mishap: &'m Mishap,
    module: ModuleIndex,
    outcome: Outcome,
    failure: Option<Failure>,
}

impl<'m> Blow<'m> {
    fn of(mishap: &'m Mishap, module: ModuleIndex, on_exit: Outcome) -> Self {
        let (outcome, failure) = match &mishap.cause {
            Cause::Dependency => (Outcome::Skip, None),
            Cause::Exit(status) => (on_exit, Some(own_failure("JvmExit", format!("the JVM ended ({status})")))),
            Cause::Timeout(limit) => {
                let message = format!("it was stopped after {:.1} seconds", limit.as_secs_f64());
                (Outcome::FailRe, Some(own_failure("Timeout", message)))
            }
            Cause::Broken(failure) => (outcome_of_trace(failure), Some(failure.clone())),
        };
        Self { mishap, module, outcome, failure }
    }

    fn strike(&self, profile: &mut Profile, expected: &[Test]) {
        let mut with_rows = HashSet::new();
        for test in profile.tests.iter_mut().filter(|test| self.befalls(test)) {
            if self.overturns(test) {
                self.mark(test);
            }
            with_rows.insert((test.class.clone(), test.method.clone()));
        }
        for test in expected.iter().filter(|test| self.befalls(test)) {
            if !with_rows.contains(&(test.class.clone(), test.method.clone())) {
                profile.tests.push(Test { outcome: self.outcome, failure: self.failure.clone(), ..test.clone() });
            }
        }

        let Some(failure) = &self.failure else { return };
        let rows: Vec<_> = profile.tests.iter_mut().filter(|test| self.befalls(test)).collect();
        if rows.is_empty() {
            let reason = failure.message.as_ref().unwrap_or(&failure.kind);
            profile.run.incomplete.push(format!("{} could not be run: {reason}", self.mishap.class));
        } else if self.mishap.method.is_some()
            && !rows.iter().any(|case| case.outcome.is_failure())
            && let Some(last) = rows.into_iter().max_by_key(|case| case.id.case_numbers())
        {
            // A test can also hang between two of its cases, in the code that supplies them.
            self.mark(last);
        }
    }

    fn befalls(&self, test: &Test) -> bool {
        let Mishap { class, method, .. } = self.mishap;
        test.module == self.module
            && match method {
                Some(_) => test.class == *class && test.method == *method,
                None => is_within(&test.class, class),
            }
    }

    fn overturns(&self, test: &Test) -> bool {
        // A fixture's failure is that of every test of its class.
        let is_lost = self.mishap.method.is_none() && test.class == self.mishap.class && test.outcome == Outcome::Pass;
        !matches!(self.mishap.cause, Cause::Broken(_)) && (is_lost || test.outcome == Outcome::Unfinished)
    }

    fn mark(&self, test: &mut Test) {
        test.outcome = self.outcome;
        test.failure = self.failure.clone();
    }
}

/// A failure that nothing threw.
fn own_failure(kind: &str, message: String) -> Failure {
    Failure { kind: kind.into(), stack_trace: format!("{kind}: {message}"), message: Some(message) }
}

impl Casualties<'_> {
    /// A blank row for each selected test of the classes that met a mishap, found in their class files.
    fn expected_tests(&self, profile: &Profile) -> Vec<Test> {
        let by_name = self.test_classes(profile);
        let lookup = |name: &[u8]| by_name.get(binary_name(name).as_str()).map(|class| class.bytes.as_slice());
        let mut tests = Vec::new();
        for outer in by_name.values().filter(|class| self.may_concern(&class.name)) {
            let Ok(parsed) = ClassFile::parse(&outer.bytes) else { continue };
            if parsed.needs_outer_instance() {
                continue;
            }
            let has_twin = has_twin(profile, outer);
            for NamedClass { run_name, class: inner } in runs_within(&parsed, &lookup) {
                let class = binary_name(&run_name);
                if self.runs_apart(&class) {
                    continue;
                }
                for method in test_methods(&inner, &lookup) {
                    let name = text(method.name).into_owned();
                    if !self.is_selected(&class, &name) {
                        continue;
                    }
                    let mut id = TestId::of_method(&class, &name, &descriptor::parameter_list(method.descriptor));
                    if has_twin {
                        id = id.in_module(&profile.run.build.modules[self.module as usize].name);
                    }
                    let (module, class) = (self.module, class.clone());
                    tests.push(Test { id, module, class, method: Some(name), attempts: 1, ..Test::default() });
                }
            }
        }
        tests
    }

    /// By name: the module's own, or else another's.
    fn test_classes<'p>(&self, profile: &'p Profile) -> HashMap<&'p str, &'p Class> {
        let mut by_name = HashMap::new();
        for class in profile.classes.iter().filter(|class| class.role == Role::Test) {
            if class.module == self.module || !by_name.contains_key(class.name.as_str()) {
                by_name.insert(class.name.as_str(), class);
            }
        }
        by_name
    }

    /// Whether the class is, holds or lies within one that met a mishap.
    fn may_concern(&self, class: &str) -> bool {
        self.mishaps.iter().any(|mishap| is_within(class, &mishap.class) || is_within(&mishap.class, class))
    }

    /// A static nested class that is selected by itself does not share the mishaps of the class around it.
    fn runs_apart(&self, class: &str) -> bool {
        let is_blamed = self.mishaps.iter().any(|mishap| mishap.class == class);
        !is_blamed && self.selected.iter().any(|own| own.class == class && own.methods.is_none())
    }

    /// A class that is not selected itself is run by any that is selected whole, which may nest or gather it.
    fn is_selected(&self, class: &str, method: &String) -> bool {
        let mut own = self.selected.iter().filter(|own| own.class == class).peekable();
        match own.peek() {
            Some(_) => own.any(|own| own.methods.as_ref().is_none_or(|methods| methods.contains(method))),
            None => self.selected.iter().any(|outer| outer.methods.is_none()),
        }
    }
}

/// Whether another module has a test class of this name, so that ids need their module.
fn has_twin(profile: &Profile, class: &Class) -> bool {
    let mut tests = profile.classes.iter().filter(|other| other.role == Role::Test);
    tests.any(|other| other.name == class.name && other.module != class.module)
}
