//! Decides which methods are unmeasured: those whose code may have run, in any JVM or loader, where it had no probes.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use suitescope_classfile::{ClassFile, aspectj};
use suitescope_profile::{ClassIndex, MethodIndex, Role};
use suitescope_recording::{Bypass, Measure};

use crate::inventory::Inventory;
use crate::jvm::RecordedJvm;
use crate::modules::{ModuleRoot, Modules};

/// By method.
#[derive(Default)]
pub struct Unmeasured(Vec<Evidence>);

/// Each kind overrules those before it.
#[derive(Clone, Debug, Default)]
enum Evidence {
    #[default]
    None,
    /// Something that may be a copy of it has no probes, and is not known to have run.
    Doubt(Box<str>),
    /// A copy of it has probes.
    Probed,
    /// A copy without probes ran, or could have run unseen.
    Unprobed(Box<str>),
}

impl Evidence {
    fn of(measure: &Measure) -> Self {
        match measure {
            Measure::Probed { .. } => Self::Probed,
            // Its count of entries will say whether it ran.
            Measure::EntriesOnly(reason) => Self::Doubt(reason.as_str().into()),
            Measure::Untouched(reason) => Self::Unprobed(reason.as_str().into()),
            Measure::Unlisted => Self::Unprobed("it was recorded by a release that did not measure it".into()),
        }
    }

    fn of_bypass(bypass: Bypass) -> Self {
        match bypass {
            Bypass::LoadedEarly => Self::Unprobed("its class was loaded before the agent could see it".into()),
            Bypass::Malformed => Self::Unprobed("its class was loaded in a form that the agent cannot read".into()),
            Bypass::InlinedAdvice => Self::Unprobed("AspectJ copies this advice into the code that it advises".into()),
            Bypass::Namesake => Self::Doubt("a different class of the same name was loaded in its place".into()),
        }
    }

    fn weight(&self) -> u8 {
        match self {
            Self::None => 0,
            Self::Doubt(_) => 1,
            Self::Probed => 2,
            Self::Unprobed(_) => 3,
        }
    }
}

impl Unmeasured {
    /// What the JVMs' classes show, before their work is known.
    pub fn of(inventory: &Inventory, modules: &Modules, jvms: &[RecordedJvm]) -> Self {
        let mut unmeasured = Self(vec![Evidence::None; inventory.methods.len()]);
        let mut seen = FxHashSet::default();
        for (jvm, loaded) in jvms.iter().zip(&inventory.loaded) {
            let roots = modules.roots_of(jvm);
            for (class, &index) in jvm.classes.iter().zip(loaded) {
                if let Some(index) = index
                    && seen.insert((index, Arc::as_ptr(&class.recorded)))
                {
                    unmeasured.weigh_copy(inventory, index, &class.recorded.methods, roots[class.root as usize]);
                }
            }
            for bypassed in &jvm.bypassed {
                for class in inventory.program_classes(roots[bypassed.root as usize].module, &bypassed.class) {
                    let methods = bypassed_methods(inventory, class, bypassed.bypass);
                    unmeasured.weigh_all(methods, &Evidence::of_bypass(bypassed.bypass));
                }
            }
        }
        unmeasured
    }

    /// Takes in how one JVM measured the methods of a class that it loaded from `root`.
    fn weigh_copy(&mut self, inventory: &Inventory, class: ClassIndex, measures: &[Measure], root: &ModuleRoot) {
        for (position, measure) in measures.iter().enumerate() {
            if let Some(method) = inventory.method_in(class, position) {
                self.weigh(method, Evidence::of(measure));
            }
        }
        let listed = &inventory.classes[class as usize];
        if root.role == Role::Program && listed.role == Role::Test {
            let evidence = Evidence::Unprobed("the agent took its folder for one of tests".into());
            for class in inventory.program_classes(root.module, &listed.name) {
                self.weigh_all(inventory.methods_in(class), &evidence);
            }
        }
    }

    /// Takes in that a copy of the method was entered.
    pub fn note_entry(&mut self, method: MethodIndex, measure: &Measure) {
        if let Measure::EntriesOnly(reason) = measure {
            self.weigh(method, Evidence::Unprobed(reason.as_str().into()));
        }
    }

    /// Why it is unmeasured, if it is.
    pub fn reason(&self, method: MethodIndex) -> Option<String> {
        match &self.0[method as usize] {
            Evidence::Doubt(reason) | Evidence::Unprobed(reason) => Some(reason.to_string()),
            Evidence::None | Evidence::Probed => None,
        }
    }

    fn weigh(&mut self, method: MethodIndex, evidence: Evidence) {
        let known = &mut self.0[method as usize];
        if evidence.weight() > known.weight() {
            *known = evidence;
        }
    }

    fn weigh_all(&mut self, methods: impl IntoIterator<Item = MethodIndex>, evidence: &Evidence) {
        for method in methods {
            self.weigh(method, evidence.clone());
        }
    }
}

fn bypassed_methods(inventory: &Inventory, class: ClassIndex, bypass: Bypass) -> Vec<MethodIndex> {
    let Ok(parsed) = ClassFile::parse(&inventory.classes[class as usize].bytes) else { return Vec::new() };
    let is_affected = |method| bypass != Bypass::InlinedAdvice || aspectj::is_around_advice(&parsed, method);
    let affected = parsed.methods.iter().enumerate().filter(|&(_, method)| is_affected(method));
    affected.filter_map(|(position, _)| inventory.method_in(class, position)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the JVMs saw of one method gives the same answer in either order.
    #[track_caller]
    fn check(sightings: &[&str], expected: Option<&str>) {
        let altered = Measure::EntriesOnly("altered".into());
        for order in [sightings.to_vec(), sightings.iter().rev().copied().collect()] {
            let mut unmeasured = Unmeasured(vec![Evidence::None]);
            for sighting in order {
                match sighting {
                    "probed" => {
                        unmeasured.weigh(0, Evidence::of(&Measure::Probed { probes: vec![], outgrew_jit: false }))
                    }
                    "altered" => unmeasured.weigh(0, Evidence::of(&altered)),
                    "altered and run" => unmeasured.note_entry(0, &altered),
                    "untouched" => unmeasured.weigh(0, Evidence::of(&Measure::Untouched("untouched".into()))),
                    "namesake" => unmeasured.weigh(0, Evidence::of_bypass(Bypass::Namesake)),
                    other => panic!("{other}"),
                }
            }
            assert_eq!(unmeasured.reason(0).as_deref(), expected);
        }
    }

    #[test]
    fn a_copy_that_may_have_run_without_probes_outweighs_one_with_them() {
        check(&["probed", "altered", "altered and run"], Some("altered"));
        check(&["probed", "untouched"], Some("untouched"));
    }

    #[test]
    fn what_did_not_run_hides_nothing_that_was_measured() {
        check(&["probed", "altered"], None);
        check(&["probed", "namesake"], None);
        check(&["namesake"], Some("a different class of the same name was loaded in its place"));
        check(&[], None);
    }
}
