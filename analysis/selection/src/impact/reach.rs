//! Follows changes to the tests that they can reach, by what the profile recorded.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::Normaliser;
use suitescope_classfile::internal_name;
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{ModuleIndex, Outcome, Profile, SharedKind, SharedWork};

use super::Candidate;
use super::changes::Changes;
use suitescope_profile::WholeTest;

pub(super) struct Reach<'r> {
    changes: &'r Changes<'r>,
    /// By the old profile's indexes.
    methods: Vec<Option<&'r String>>,
    helpers: Vec<Option<&'r String>>,
    /// By old module and class.
    fixtures: FxHashMap<(ModuleIndex, &'r str), &'r String>,
    /// By new module.
    swept: Vec<Option<String>>,
}

impl<'r> Reach<'r> {
    pub fn new(old: &'r Profile, new: &Candidate, changes: &'r Changes<'r>, modules: &[Option<ModuleIndex>]) -> Self {
        let owners: Vec<_> = old.classes.iter().map(|class| internal_name(&class.name)).collect();
        let by_name: FxHashMap<_, _> =
            changes.methods.iter().map(|(key, why)| ((key.owner, key.name, key.descriptor), why)).collect();
        let reason = |class: u32, name: &str, descriptor: &str| {
            by_name.get(&(&owners[class as usize][..], name.as_bytes(), descriptor.as_bytes())).copied()
        };
        let mut reach = Self {
            changes,
            methods: old.methods.iter().map(|it| reason(it.class, &it.name, &it.descriptor)).collect(),
            helpers: old.helpers.iter().map(|it| reason(it.class, &it.name, &it.descriptor)).collect(),
            fixtures: FxHashMap::default(),
            swept: vec![None; new.build.modules.len()],
        };
        let mapped = |module: ModuleIndex| modules.get(module as usize).copied().flatten();
        let mut sweeping: Vec<_> = new.sweeping.iter().map(|(module, why)| (Some(*module), why.clone())).collect();
        for (class, why) in &changes.sweeping {
            let is_new = new.classes.as_ptr_range().contains(&std::ptr::from_ref(*class));
            sweeping.push((if is_new { Some(class.module) } else { mapped(class.module) }, why.clone()));
        }
        for (method, why) in old.methods.iter().zip(&reach.methods).filter(|(method, _)| method.unmeasured.is_some()) {
            let module = mapped(old.classes[method.class as usize].module);
            sweeping.extend(why.map(|why| (module, format!("not every call was recorded of {why}"))));
        }
        let test_classes: FxHashSet<_> = old.tests.iter().flat_map(|test| enclosing(&test.class)).collect();
        for work in &old.shared {
            let Some(why) = reach.ran(work.methods.iter().map(|&(method, _)| method), work.helpers.iter().copied())
            else {
                continue;
            };
            match describe(work) {
                Ok(who) => sweeping.push((mapped(work.module), format!("{who} ran {why}"))),
                // A suite's fixture serves tests of other classes.
                Err(class) if !test_classes.contains(class) => {
                    sweeping.push((mapped(work.module), format!("the fixture of {class} ran {why}")));
                }
                Err(class) => drop(reach.fixtures.insert((work.module, class), why)),
            }
        }
        for (source, why) in sweeping {
            // Without its module, a change could be anywhere.
            let roots = source
                .map(|source| &new.build.modules[source as usize])
                .map(|it| [&it.program[..], &it.tests].concat());
            for (index, (module, swept)) in (0..).zip(new.build.modules.iter().zip(&mut reach.swept)) {
                let uses = |roots: &Vec<_>| {
                    module.libraries.iter().chain(&module.test_libraries).any(|entry| roots.contains(entry))
                };
                if swept.is_none() && (source == Some(index) || roots.as_ref().is_none_or(uses)) {
                    *swept = Some(why.clone());
                }
            }
        }
        reach
    }

    fn ran(
        &self,
        mut methods: impl Iterator<Item = u32>,
        mut helpers: impl Iterator<Item = u32>,
    ) -> Option<&'r String> {
        helpers
            .find_map(|helper| self.helpers[helper as usize])
            .or_else(|| methods.find_map(|method| self.methods[method as usize]))
    }

    /// `module` is the test's in the new build.
    pub fn reason(&self, test: &WholeTest, module: ModuleIndex, classes: &Normaliser) -> Option<String> {
        let own = || {
            let why = self.ran(test.calls().map(|call| call.method), test.helpers())?;
            let is_itself = why
                .strip_prefix(test.name().as_str())
                .is_some_and(|rest| rest.starts_with('(') && rest.ends_with("changed"));
            Some(if is_itself { "it changed".into() } else { format!("it ran {why}") })
        };
        let fixture = || {
            let why = enclosing(test.class()).find_map(|class| self.fixtures.get(&(test.module(), class)))?;
            Some(format!("its class's fixture ran {why}"))
        };
        let class = || {
            let mut ancestry = enclosing(test.class()).flat_map(|class| classes.ancestry(&internal_name(class)));
            ancestry.find_map(|class| self.changes.test_classes.get(class.name).cloned())
        };
        let outcome = || match test.outcome() {
            Outcome::Pass => None,
            Outcome::Skip => Some("it was skipped".into()),
            _ => Some("it failed".into()),
        };
        own().or_else(fixture).or_else(class).or_else(|| self.swept[module as usize].clone()).or_else(outcome)
    }
}

/// Who did work that any test may depend on; or else the one class that it was for.
fn describe(work: &SharedWork) -> Result<String, &str> {
    match &work.kind {
        SharedKind::Initializer(class) => Ok(format!("the static initialiser of {class}")),
        SharedKind::Startup | SharedKind::Context(_) => Ok("shared start-up".into()),
        SharedKind::Unowned => Ok("a thread of no test".into()),
        SharedKind::Fixture(class) => Err(class),
    }
}
