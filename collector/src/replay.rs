//! What is known about one JVM while its events are replayed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use suitescope_profile::class_names::top_level;
use suitescope_profile::{ModuleIndex, Timing, Turn};
use suitescope_recording::ScopeId;

use crate::activity::Activity;
use crate::attempts::Occasion;
use crate::inventory::Inventory;
use crate::jvm::RecordedJvm;
use crate::modules::Modules;
use crate::outcome::Judge;

pub struct Replay<'i> {
    /// What holds for every test that begins now.
    pub occasion: Occasion,
    pub judge: Judge,
    /// By the scope of each attempt that ended.
    pub timings: FxHashMap<ScopeId, Timing>,
    /// The modules of its tests so far.
    pub tested_modules: BTreeSet<ModuleIndex>,
    /// By the name of each class that it loaded.
    module_of: FxHashMap<&'i str, ModuleIndex>,
    /// For a test whose class is not the project's, or that has none.
    pub usual_module: ModuleIndex,
    /// By round: the number of each of TestNG's instances, by its identity hash.
    instances: FxHashMap<u32, FxHashMap<u32, u32>>,
    tests_begun: u32,
}

impl<'i> Replay<'i> {
    /// `number` counts the JVMs in the order in which they started.
    pub fn start(
        number: usize,
        jvm: &RecordedJvm,
        activity: &Activity,
        inventory: &'i Inventory,
        modules: &Modules,
        is_watched: bool,
    ) -> Self {
        let roots = modules.roots_of(jvm);
        let mut module_of = FxHashMap::default();
        for (class, index) in jvm.classes.iter().zip(&inventory.loaded[number]) {
            if let &Some(index) = index {
                let name = inventory.classes[index as usize].name.as_str();
                module_of.entry(name).or_insert(roots[class.root as usize].module);
            }
        }
        let first_test_class = jvm.classes.iter().find(|class| jvm.root_of(class).is_tests);
        let usual_root = match first_test_class {
            Some(class) => Some(class.root as usize),
            None => jvm.roots.iter().position(|root| root.is_tests),
        };
        Self {
            occasion: Occasion { jvm: number, is_watched, ..Occasion::default() },
            judge: Judge::new(&activity.failed_initializers),
            timings: FxHashMap::default(),
            tested_modules: BTreeSet::new(),
            module_of,
            usual_module: usual_root.map_or(0, |root| roots[root].module),
            instances: FxHashMap::default(),
            tests_begun: 0,
        }
    }

    pub fn has_loaded(&self, class: &str) -> bool {
        self.module_of.contains_key(class)
    }

    pub fn module(&self, class: &str) -> ModuleIndex {
        // An inherited inner class has no class file under the name that it runs as.
        let known = self.module_of.get(class).or_else(|| self.module_of.get(top_level(class)));
        known.copied().unwrap_or(self.usual_module)
    }

    /// The turn of a test that begins now.
    pub fn next_turn(&mut self) -> Turn {
        self.tests_begun += 1;
        Turn { jvm: self.occasion.jvm as u32, position: self.tests_begun - 1 }
    }

    /// Numbers a round's instances as they come, since their hashes differ between JVMs.
    pub fn instance_number(&mut self, round: u32, hash: u32) -> u32 {
        let numbers = self.instances.entry(round).or_default();
        let next = numbers.len() as u32;
        *numbers.entry(hash).or_insert(next)
    }
}
