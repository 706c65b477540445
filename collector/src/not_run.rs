//! Finds the test classes that have tests and no row, but for those that were left out on purpose.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use suitescope_bytecode::discover::{runs_within, test_methods};
use suitescope_classfile::{ClassFile, ClassFilter, binary_name};
use suitescope_profile::class_names::top_level;
use suitescope_profile::{Build, ClassIndex, ModuleIndex};

use crate::inventory::Inventory;
use crate::names::Subject;

/// Sorted. `entered` are the test classes of which any method was entered.
pub fn classes_not_run<'s>(
    inventory: &Inventory,
    build: &Build,
    with_rows: impl Iterator<Item = &'s Subject>,
    entered: &FxHashSet<ClassIndex>,
) -> Vec<String> {
    let ran: FxHashSet<_> = with_rows.map(|test| (test.module, test.class.as_str())).collect();
    let filters: Vec<_> = build.modules.iter().map(|module| ClassFilter::new(&[], &module.left_out)).collect();
    let mut missed = BTreeSet::new();
    for test in &inventory.test_classes {
        let name = &inventory.classes[test.class as usize].name;
        // A nested class that ran without a row is a sample that some test launched.
        let is_sample = top_level(name) != name && entered.contains(&test.class);
        if is_sample || filters[test.module as usize].excludes(name) {
            continue;
        }
        let names = names_with_tests(inventory, test.module, name);
        missed.extend(names.into_iter().filter(|name| !ran.contains(&(test.module, name))));
    }
    missed.into_iter().collect()
}

/// The names that the class and its inner classes run as, where they have tests; none if it cannot run by itself.
fn names_with_tests(inventory: &Inventory, module: ModuleIndex, class: &str) -> Vec<String> {
    let Some(Ok(parsed)) = inventory.bytes_of(module, class).map(ClassFile::parse) else { return Vec::new() };
    if parsed.needs_outer_instance() || parsed.is_built_by_its_outer_class() {
        return Vec::new();
    }
    let lookup = |name: &[u8]| inventory.bytes_of(module, &binary_name(name));
    let within = runs_within(&parsed, &lookup).into_iter();
    within.filter(|it| !test_methods(&it.class, &lookup).is_empty()).map(|it| binary_name(&it.run_name)).collect()
}
