//! Picks the recorded tests that could behave differently on a new build, and the new tests. It errs toward running.

mod carry;
mod changes;
mod reach;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::discover::{runs_within, test_methods};
use suitescope_bytecode::normal::Normaliser;
use suitescope_classfile::internal_name;
use suitescope_classfile::{MemberRef, binary_name, descriptor, text};
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{Build, Class, ModuleIndex, Profile, TestId};

pub use carry::Carry;

use changes::{Changes, Comparison};
use reach::Reach;
use suitescope_profile::{WholeTest, whole_tests};

/// A build that has not run.
pub struct Candidate<'a> {
    pub build: &'a Build,
    /// Its program and test classes, sorted by name.
    pub classes: &'a [Class],
    /// The classes that each module's filters let run.
    pub runnable: &'a [Vec<String>],
    /// Changes outside the classes, each of which can reach any test of its module and that module's dependents.
    pub sweeping: Vec<(ModuleIndex, String)>,
    /// Whether a class outside the project declares or inherits a method.
    pub library_has: &'a dyn Fn(MemberRef) -> bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Impacted {
    pub id: TestId,
    /// In the new build.
    pub module: ModuleIndex,
    pub class: String,
    /// `None` for a test with no method, and for a class whose tests are known only once it runs.
    pub method: Option<String>,
    pub reason: String,
}

pub struct Impact {
    /// Sorted by id.
    pub tests: Vec<Impacted>,
    /// How many test methods the new build has.
    pub total: usize,
    /// How to take the other tests' rows over into a profile of the new build.
    pub carry: Carry,
}

/// Each recorded module's namesake in the new build. A lone module needs no name.
pub fn match_modules(old: &Build, new: &Build) -> Vec<Option<ModuleIndex>> {
    let is_lone = old.modules.len() == 1 && new.modules.len() == 1;
    let mut free: Vec<_> = (0..).zip(&new.modules).collect();
    let mut namesake = |name: &str| {
        let position = free.iter().position(|(_, module)| is_lone || module.name == name)?;
        Some(free.remove(position).0)
    };
    old.modules.iter().map(|module| namesake(&module.name)).collect()
}

pub fn impact(old: &Profile, new: Candidate) -> Impact {
    let [before, after] = [&old.classes, new.classes].map(|all| Normaliser::new(all.iter().map(|it| &it.bytes[..])));
    let comparison =
        Comparison { old: &before, new: &after, library_has: new.library_has, changes: Changes::default() };
    let changes = comparison.run(&old.classes, new.classes);
    let modules = match_modules(&old.run.build, new.build);
    let reach = Reach::new(old, &new, &changes, &modules);

    let mut declared = declared_tests(&new, &after);
    let mut chosen = BTreeMap::new();
    let (mut kept, mut listed) = (FxHashSet::default(), FxHashMap::default());
    let verdicts = whole_tests(old);
    for test in verdicts.values() {
        let Some(module) = modules.get(test.module() as usize).copied().flatten() else { continue };
        let is_declared = declared.remove(&(test.id.to_owned(), module)).is_some();
        if !is_declared && is_deleted(test, [&before, &after], &mut listed) {
            continue;
        }
        match reach.reason(test, module, &before) {
            Some(reason) => {
                drop(chosen.insert(
                    (test.id.to_owned(), module),
                    (test.class().into(), test.method().map(String::from), reason),
                ))
            }
            None => drop(kept.insert((test.module(), test.id.to_owned()))),
        }
    }
    let recorded: FxHashSet<_> = verdicts.values().flat_map(|test| enclosing(test.class())).collect();
    for (key, (class, method)) in declared {
        let is_known = before
            .ancestry(&internal_name(&class))
            .iter()
            .any(|it| it.methods.iter().any(|m| Some(&*text(m.name)) == method.as_deref()));
        // A class that declares no test but has rows made them itself, and they were judged above.
        if method.is_some() || !recorded.contains(class.as_str()) && is_new_or_edited(&class, &before, &after) {
            chosen.insert(key, (class, method, if is_known { "it has never run" } else { "it is new" }.into()));
        }
    }

    let mut holders = FxHashMap::<&str, usize>::default();
    for id in chosen.keys().map(|(id, _)| id).chain(kept.iter().map(|(_, id)| id)) {
        *holders.entry(id).or_default() += 1;
    }
    let impacted =
        |((id, module), (class, method, reason)): (&(TestId, ModuleIndex), &(String, Option<String>, String))| {
            Impacted {
                id: if holders[id.as_str()] > 1 {
                    id.in_module(&new.build.modules[*module as usize].name)
                } else {
                    id.clone()
                },
                module: *module,
                class: class.clone(),
                method: method.clone(),
                reason: reason.clone(),
            }
        };
    let mut tests: Vec<_> = chosen.iter().map(impacted).collect();
    tests.sort_by(|a, b| a.id.cmp(&b.id));
    Impact {
        total: tests.len() + kept.len(),
        tests,
        carry: Carry::new(old, [&before, &after], &changes, modules, kept),
    }
}

fn is_new_or_edited(class: &str, before: &Normaliser, after: &Normaliser) -> bool {
    let [old, new] = [before, after].map(|classes| classes.class(&internal_name(class)).map(|class| class.bytes));
    old != new
}

/// The class and method of each test that the new build's class files declare, by id and module.
fn declared_tests(new: &Candidate, classes: &Normaliser) -> BTreeMap<(TestId, ModuleIndex), (String, Option<String>)> {
    let lookup = |name: &[u8]| classes.class(name).map(|class| class.bytes);
    let mut declared = BTreeMap::new();
    for (module, runnable) in (0..).zip(new.runnable) {
        for name in runnable {
            let runs = classes.class(&internal_name(name)).map(|class| runs_within(class, &lookup)).unwrap_or_default();
            let count = declared.len();
            for (run, test) in
                runs.iter().flat_map(|run| test_methods(&run.class, &lookup).into_iter().map(move |test| (run, test)))
            {
                let (class, method, parameters) =
                    (binary_name(&run.run_name), text(test.name), descriptor::parameter_list(test.descriptor));
                let id = TestId::of_method(&class, &method, &parameters);
                declared.insert((id, module), (class, Some(method.into())));
            }
            if declared.len() == count {
                declared.insert((TestId::of_class(name), module), (name.clone(), None));
            }
        }
    }
    declared
}

/// Whether the old class files showed this test, or its class, and the new ones do not.
fn is_deleted<'v>(
    test: &WholeTest<'v>,
    code: [&Normaliser; 2],
    listed: &mut FxHashMap<&'v str, [FxHashSet<String>; 2]>,
) -> bool {
    let class = internal_name(test.class());
    let [old, new] = listed.entry(test.class()).or_insert_with(|| {
        code.map(|classes| {
            let lookup = |name: &[u8]| classes.class(name).map(|class| class.bytes);
            let tests = classes.class_run_as(&class).map(|class| test_methods(class, &lookup)).unwrap_or_default();
            tests.iter().map(|it| format!("{}({})", text(it.name), descriptor::parameter_list(it.descriptor))).collect()
        })
    });
    let signature = format!("{}({})", test.method().unwrap_or_default(), test.parameters());
    (old.contains(&signature) && !new.contains(&signature))
        || (code[0].class_run_as(&class).is_some() && code[1].class_run_as(&class).is_none())
}
