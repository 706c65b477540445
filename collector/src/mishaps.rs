//! Gives verdicts to the tests that a hang, an exit or a class that would not load kept from getting one.

use std::collections::{HashMap, HashSet};

use suitescope_bytecode::discover::{ClassRun, runs_within, test_methods};
use suitescope_classfile::{ClassFile, binary_name, descriptor, text};
use suitescope_profile::class_names::is_within;
use suitescope_profile::{Cause, Class, Failure, Mishap, ModuleIndex, Outcome, Profile, Role, Selected, Test, TestId};

use crate::outcome::outcome_of_trace;
use crate::unfinished;

/// The mishaps of some of one module's tests.
pub struct Casualties<'a> {
    pub module: ModuleIndex,
    pub selected: &'a [Selected],
    pub mishaps: Vec<Mishap>,
}

/// `on_exit` is the outcome of a test that ends its JVM.
pub fn settle(profile: &mut Profile, all: &[Casualties], on_exit: Outcome) {
    // Only a test that had begun has lost work.
    let open = profile.tests.iter().filter(|test| test.outcome == Outcome::Unfinished);
    let open: HashSet<_> = open.map(|test| test.id.clone()).collect();
    for Casualties { module, selected, mishaps } in all.iter().filter(|casualties| !casualties.mishaps.is_empty()) {
        profile.run.is_amended = true;
        let expected = expected_tests(profile, *module, selected, mishaps);
        for mishap in mishaps {
            let (outcome, failure) = verdict(&mishap.cause, on_exit);
            let mut known = HashSet::new();
            for test in profile.tests.iter_mut().filter(|test| test.module == *module && befalls(mishap, test)) {
                // A fixture's failure is that of every test of its class.
                let is_lost = mishap.method.is_none() && test.class == mishap.class && test.outcome == Outcome::Pass;
                if !matches!(mishap.cause, Cause::Broken(_)) && (is_lost || test.outcome == Outcome::Unfinished) {
                    (test.outcome, test.failure) = (outcome, failure.clone());
                }
                known.insert((test.class.clone(), test.method.clone()));
            }
            let missing = expected.iter().filter(|test| befalls(mishap, test));
            let missing = missing.filter(|test| !known.contains(&(test.class.clone(), test.method.clone())));
            let before = profile.tests.len();
            profile.tests.extend(missing.map(|test| Test { outcome, failure: failure.clone(), ..test.clone() }));
            let Some(failure) = failure else { continue };
            if known.is_empty() && profile.tests.len() == before {
                let reason = failure.message.as_ref().unwrap_or(&failure.kind);
                profile.run.incomplete.push(format!("{} could not be run: {reason}", mishap.class));
            }
            fail_last_case(profile, *module, mishap, outcome, &failure);
        }
    }
    profile.tests.sort_by(|a, b| a.id.cmp(&b.id));
    profile.run.incomplete.extend(unfinished(profile.tests.iter().filter(|test| open.contains(&test.id))));
    let ran: HashSet<&str> = profile.tests.iter().map(|test| test.class.as_str()).collect();
    profile.run.not_run.retain(|class| !ran.contains(class.as_str()));
}

/// A test can also hang between two of its cases, in the code that supplies them.
fn fail_last_case(profile: &mut Profile, module: ModuleIndex, mishap: &Mishap, outcome: Outcome, failure: &Failure) {
    let mut cases: Vec<_> =
        profile.tests.iter_mut().filter(|test| test.module == module && befalls(mishap, test)).collect();
    if mishap.method.is_some() && !cases.iter().any(|case| case.outcome.is_failure()) {
        cases.sort_by_key(|case| case.id.case_numbers());
        if let Some(last) = cases.pop() {
            (last.outcome, last.failure) = (outcome, Some(failure.clone()));
        }
    }
}

fn befalls(mishap: &Mishap, test: &Test) -> bool {
    match &mishap.method {
        Some(_) => test.class == mishap.class && test.method == mishap.method,
        None => is_within(&test.class, &mishap.class),
    }
}

/// Whether one of the two is, or holds, the other.
fn is_related(one: &str, other: &str) -> bool {
    is_within(one, other) || is_within(other, one)
}

fn verdict(cause: &Cause, on_exit: Outcome) -> (Outcome, Option<Failure>) {
    let ours = |kind: &str, message: String| {
        Some(Failure { kind: kind.into(), stack_trace: format!("{kind}: {message}"), message: Some(message) })
    };
    match cause {
        Cause::Dependency => (Outcome::Skip, None),
        Cause::Exit(status) => (on_exit, ours("JvmExit", format!("the JVM ended ({status})"))),
        Cause::Timeout(limit) => {
            (Outcome::FailRe, ours("Timeout", format!("it was stopped after {:.1} seconds", limit.as_secs_f64())))
        }
        Cause::Broken(failure) => (outcome_of_trace(failure), Some(failure.clone())),
    }
}

/// A blank row for each selected test of the classes that met a mishap, found in their class files.
fn expected_tests(profile: &Profile, module: ModuleIndex, selected: &[Selected], mishaps: &[Mishap]) -> Vec<Test> {
    let test_classes = || profile.classes.iter().filter(|class| class.role == Role::Test);
    let mut by_name = HashMap::<String, &Class>::new();
    for class in test_classes() {
        let known = by_name.entry(class.name.replace('.', "/")).or_insert(class);
        *known = if class.module == module { class } else { known };
    }
    let lookup = |name: &[u8]| by_name.get(&*text(name)).map(|class| class.bytes.as_slice());
    let mut tests = Vec::new();
    let parsed = by_name.values().filter(|class| mishaps.iter().any(|mishap| is_related(&class.name, &mishap.class)));
    let parsed = parsed.filter_map(|&class| Some((class, ClassFile::parse(&class.bytes).ok()?)));
    let outer_classes = parsed.filter(|(_, parsed)| !parsed.needs_outer_instance());
    let runs = outer_classes
        .flat_map(|(class, parsed)| runs_within(&parsed, &lookup).into_iter().map(move |run| (class, run)));
    for (outer, ClassRun { run_name, class: parsed }) in runs {
        let class = Class { name: binary_name(&run_name), bytes: Vec::new(), ..*outer };
        let is_blamed = mishaps.iter().any(|mishap| mishap.class == class.name);
        // A static nested class that is selected by itself has a run of its own.
        if !is_blamed && selected.iter().any(|own| own.class == class.name && own.methods.is_none()) {
            continue;
        }
        let has_twin = test_classes().any(|other| other.name == outer.name && other.module != class.module);
        for method in test_methods(&parsed, &lookup) {
            let name = text(method.name).into_owned();
            let mut own = selected.iter().filter(|own| own.class == class.name).peekable();
            let is_selected = match own.peek() {
                Some(_) => own.any(|own| own.methods.as_ref().is_none_or(|methods| methods.contains(&name))),
                None => selected.iter().any(|outer| outer.methods.is_none()),
            };
            let parameters = descriptor::parameter_list(method.descriptor);
            let id = TestId::of_method(&class.name, &name, &parameters);
            tests.extend(is_selected.then(|| Test {
                id: if has_twin { id.in_module(&profile.run.build.modules[module as usize].name) } else { id },
                module,
                class: class.name.clone(),
                method: Some(name),
                attempts: 1,
                ..Test::default()
            }));
        }
    }
    tests
}
