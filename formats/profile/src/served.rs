//! Finds the tests that work outside tests was done for.

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use crate::class_names::enclosing;
use crate::{HelperIndex, MethodIndex, ModuleIndex, Profile, SharedKind, TestIndex};

/// A profile's rows by their classes.
pub struct Served<'p> {
    profile: &'p Profile,
    by_class: FxHashMap<(ModuleIndex, &'p str), Vec<TestIndex>>,
}

impl<'p> Served<'p> {
    pub fn of(profile: &'p Profile) -> Self {
        let mut by_class = FxHashMap::<_, Vec<_>>::default();
        for (row, test) in (0..).zip(&profile.tests) {
            for class in enclosing(test.holder()) {
                by_class.entry((test.module, class)).or_default().push(row);
            }
        }
        Self { profile, by_class }
    }

    /// The rows of a test class, and of the classes nested in it; ascending.
    pub fn rows_of_class(&self, module: ModuleIndex, class: &'p str) -> &[TestIndex] {
        self.by_class.get(&(module, class)).map_or(&[], Vec::as_slice)
    }

    /// The rows that may depend on a class's static initialiser, ascending: they or their class's fixture ran code of a
    /// class that names it. Reading a static field runs no method, so the class's own methods would not tell.
    pub fn rows_using(&self, class: &str) -> Vec<TestIndex> {
        let profile = self.profile;
        let internal_name = class.replace('.', "/");
        let finder = Finder::new(&internal_name);
        let names_it: Vec<bool> = profile.classes.iter().map(|class| finder.find(&class.bytes).is_some()).collect();
        let is_user_method = |method: MethodIndex| names_it[profile.method(method).class as usize];
        let is_user_helper = |&helper: &HelperIndex| names_it[profile.helpers[helper as usize].class as usize];

        let mut rows = Vec::new();
        for (row, test) in (0..).zip(&profile.tests) {
            if test.helpers.iter().any(is_user_helper) || test.calls.iter().any(|call| is_user_method(call.method)) {
                rows.push(row);
            }
        }
        for work in &profile.shared {
            let (SharedKind::Fixture(owner) | SharedKind::Context(owner)) = &work.kind else { continue };
            if work.helpers.iter().any(is_user_helper) || work.methods.iter().any(|&(it, _)| is_user_method(it)) {
                rows.extend(self.rows_of_class(work.module, owner));
            }
        }
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}
