//! Decides whether a test changed indirectly, through a fixture or a helper.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{Detail, is_generated};
use suitescope_classfile::access;
use suitescope_classfile::internal_name;
use suitescope_profile::ModuleIndex;
use suitescope_profile::class_names::enclosing;

use crate::code::{self, annotations};
use crate::side::{Located, Side};
use suitescope_profile::WholeTest;

/// What became of a helper in the other version.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Same,
    Edited,
    /// The other version has no method of its class and signature.
    Absent,
}

/// Remembers each helper's fate, as many tests share it.
#[derive(Default)]
pub(crate) struct Indirection {
    fates: FxHashMap<usize, Fate>,
    /// By the addresses of an old and a new method that may be one, moved or renamed.
    alike: FxHashMap<(usize, usize), bool>,
    /// Whether a class's annotations differ, by its old module and its name.
    classes: FxHashMap<(ModuleIndex, String), bool>,
}

impl Indirection {
    /// Whether a fixture or helper that the test ran in either version, or an annotation on its class, differs.
    pub fn is_indirect<'s, 'p>(&mut self, old: (&'s Side<'p>, &WholeTest), new: (&'s Side<'p>, &WholeTest)) -> bool {
        let (before, after) = (helpers_run(old), helpers_run(new));
        let mut absent = [Vec::new(), Vec::new()];
        for (position, (helpers, (other, test))) in [(&before, new), (&after, old)].into_iter().enumerate() {
            for &helper in helpers {
                match *self.fates.entry(helper.address()).or_insert_with(|| fate(helper, other, test.module())) {
                    Fate::Same => {}
                    Fate::Edited => return true,
                    Fate::Absent => absent[position].push(helper.address()),
                }
            }
        }
        let mut is_alike = |old: Located, new: Located| {
            *self.alike.entry((old.address(), new.address())).or_insert_with(|| {
                let loose = |method: Located| method.classes().instructions(method.place, Detail::Loose);
                loose(old) == loose(new) || (old.place.1.name == new.place.1.name && !code::is_edited(old, new))
            })
        };
        let mut gone = before.iter().filter(|helper| absent[0].contains(&helper.address()));
        let mut come = after.iter().filter(|helper| absent[1].contains(&helper.address()));
        gone.any(|&old| !after.iter().any(|&new| is_alike(old, new)))
            || come.any(|&new| !before.iter().any(|&old| is_alike(old, new)))
            || self.class_differs(old, new)
    }

    fn class_differs(&mut self, old: (&Side, &WholeTest), new: (&Side, &WholeTest)) -> bool {
        let annotated = |(side, test): (&Side, &WholeTest)| {
            let classes =
                enclosing(test.class()).flat_map(|class| side.tests(test.module()).ancestry(&internal_name(class)));
            classes.flat_map(annotations::of_class).collect::<FxHashSet<_>>()
        };
        *self.classes.entry((old.1.module(), old.1.class().into())).or_insert_with(|| annotated(old) != annotated(new))
    }
}

/// Less the test's own method, and less lambdas and anonymous classes, which are part of the method that makes them.
fn helpers_run<'s, 'p>((side, test): (&'s Side<'p>, &WholeTest)) -> Vec<Located<'s, 'p>> {
    let own = side.locate(test).map(Located::address);
    let entered = side.class_work.entered(test, side);
    let located = entered.into_iter().filter_map(|helper| side.class_work.locate(helper, test.module(), side));
    located.filter(|helper| Some(helper.address()) != own && !is_generated(helper.place.0, helper.place.1)).collect()
}

fn fate(helper: Located, other: &Side, module: ModuleIndex) -> Fate {
    let (class, method) = helper.place;
    // JUnit 3's `suite()` lists the tests, and is no part of any.
    if method.name == b"suite" || method.is(access::SYNTHETIC) {
        return Fate::Same;
    }
    match other.find(module, class.name, method.name, method.descriptor) {
        Some(counterpart) if code::is_edited(helper, counterpart) => Fate::Edited,
        None if !code::is_empty(helper) => Fate::Absent,
        _ => Fate::Same,
    }
}
