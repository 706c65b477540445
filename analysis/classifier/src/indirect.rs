//! Decides whether a test changed indirectly, through a fixture or a helper.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{Detail, is_generated};
use suitescope_classfile::{MemberRef, access};
use suitescope_profile::{ModuleIndex, WholeTest};

use crate::code::{self, annotations};
use crate::helpers::Helpers;
use crate::side::{Located, Side};

/// What became of a helper in the other version.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Same,
    Edited,
    /// The other version has no method of its class and signature.
    Absent,
}

/// Remembers what it finds of each helper and class, as many tests share them.
pub(crate) struct Indirection<'s, 'p> {
    old: Helpers<'s, 'p>,
    new: Helpers<'s, 'p>,
    /// By the helper's address.
    fates: FxHashMap<usize, Fate>,
    /// By the addresses of an old and a new method that may be one, moved or renamed.
    alike: FxHashMap<(usize, usize), bool>,
    /// Whether a class's annotations differ, by its old module and its name.
    classes: FxHashMap<(ModuleIndex, String), bool>,
}

impl<'s, 'p> Indirection<'s, 'p> {
    pub fn between(old: &'s Side<'p>, new: &'s Side<'p>) -> Self {
        let (fates, alike, classes) = Default::default();
        Self { old: Helpers::of(old.profile, old), new: Helpers::of(new.profile, new), fates, alike, classes }
    }

    /// The fixtures and helpers that the test ran in either version and that differ, as method ids, and its class's
    /// name if an annotation on that differs. Sorted.
    pub fn changed_helpers(&mut self, old: &WholeTest, new: &WholeTest) -> Vec<String> {
        let (before, after) = (helpers_run(&self.old, old), helpers_run(&self.new, new));
        let mut changed = Vec::new();
        for &helper in &before {
            match self.fate(helper, self.new.side, new.module()) {
                Fate::Edited => changed.push(helper),
                Fate::Absent if !after.iter().any(|&other| self.is_alike(helper, other)) => changed.push(helper),
                Fate::Absent | Fate::Same => {}
            }
        }
        for &helper in &after {
            match self.fate(helper, self.old.side, old.module()) {
                Fate::Edited => changed.push(helper),
                Fate::Absent if !before.iter().any(|&other| self.is_alike(other, helper)) => changed.push(helper),
                Fate::Absent | Fate::Same => {}
            }
        }
        let mut names: Vec<_> = changed.iter().map(|helper| helper.class.method_id(helper.method)).collect();
        if self.class_differs(old, new) {
            names.push(new.class().into());
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    fn fate(&mut self, helper: Located, other: &Side, module: ModuleIndex) -> Fate {
        *self.fates.entry(helper.address()).or_insert_with(|| find_fate(helper, other, module))
    }

    /// Whether they are one helper that was only moved or renamed.
    fn is_alike(&mut self, old: Located, new: Located) -> bool {
        *self.alike.entry((old.address(), new.address())).or_insert_with(|| {
            old.normalised(Detail::Loose) == new.normalised(Detail::Loose)
                || (old.method.name == new.method.name && !code::is_edited(old, new))
        })
    }

    fn class_differs(&mut self, old: &WholeTest, new: &WholeTest) -> bool {
        let known = self.classes.entry((old.module(), old.class().into()));
        *known.or_insert_with(|| class_annotations(self.old.side, old) != class_annotations(self.new.side, new))
    }
}

fn class_annotations(side: &Side, test: &WholeTest) -> FxHashSet<annotations::Setting> {
    side.classes_around(test).into_iter().flat_map(annotations::of_class).collect()
}

/// Less the test's own method, and less lambdas and anonymous classes, which are part of the method that makes them.
fn helpers_run<'s, 'p>(helpers: &Helpers<'s, 'p>, test: &WholeTest) -> Vec<Located<'s, 'p>> {
    let own = helpers.side.locate(test).map(Located::address);
    let located = helpers.entered(test).into_iter().filter_map(|helper| helpers.locate(helper, test.module()));
    located.filter(|helper| Some(helper.address()) != own && !is_generated(helper.class, helper.method)).collect()
}

fn find_fate(helper: Located, other: &Side, module: ModuleIndex) -> Fate {
    let Located { class, method, .. } = helper;
    // JUnit 3's `suite()` lists the tests, and is no part of any.
    if method.name == b"suite" || method.is(access::SYNTHETIC) {
        return Fate::Same;
    }
    match other.find(module, MemberRef { owner: class.name, name: method.name, descriptor: method.descriptor }) {
        Some(counterpart) if code::is_edited(helper, counterpart) => Fate::Edited,
        None if !code::is_empty(helper) => Fate::Absent,
        _ => Fate::Same,
    }
}
