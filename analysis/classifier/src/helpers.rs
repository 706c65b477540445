//! Finds the fixtures and helpers that a test ran.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::link::as_compiled;
use suitescope_classfile::op::GETSTATIC;
use suitescope_classfile::{MemberRef, binary_name, internal_name};
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{HelperIndex, ModuleIndex, Profile, SharedKind, WholeTest};

use crate::code::annotations;
use crate::side::{Located, Side};

/// The helpers that were entered in one run, which may have been on either version's program.
pub(crate) struct Helpers<'s, 'p> {
    profile: &'s Profile,
    /// The version whose tests ran.
    pub side: &'s Side<'p>,
    /// What each class's static initialiser entered.
    initialisers: FxHashMap<&'s str, Vec<HelperIndex>>,
    /// What was entered for a class as a whole.
    fixtures: FxHashMap<(ModuleIndex, &'s str), Vec<HelperIndex>>,
    /// For each class that was asked about.
    supplying: RefCell<FxHashMap<(ModuleIndex, String), Supplying>>,
}

/// The helpers that only supply cases, with the names of the suppliers that they serve.
type Supplying = FxHashMap<HelperIndex, Vec<String>>;

impl<'s, 'p> Helpers<'s, 'p> {
    pub fn of(profile: &'s Profile, side: &'s Side<'p>) -> Self {
        let (initialisers, fixtures, supplying) = Default::default();
        let mut helpers = Self { profile, side, initialisers, fixtures, supplying };
        for shared in &profile.shared {
            let list = match &shared.kind {
                SharedKind::Initializer(class) => helpers.initialisers.entry(class).or_default(),
                SharedKind::Fixture(class) => helpers.fixtures.entry((shared.module, class)).or_default(),
                SharedKind::Startup | SharedKind::Context(_) | SharedKind::Unowned => continue,
            };
            list.extend(&shared.helpers);
        }
        helpers
    }

    /// All that was entered for a test: by itself, for its class, and to initialise the test classes that it uses.
    pub fn entered(&self, test: &WholeTest) -> Vec<HelperIndex> {
        let own = self.side.locate(test);
        let mut entered: Vec<_> = test.helpers().collect();
        let suppliers = own.map(|own| annotations::suppliers(own.place())).unwrap_or_default();
        for class in enclosing(test.class()) {
            entered.extend(self.fixtures_for(test.module(), class, &suppliers));
        }
        if !self.initialisers.is_empty() {
            for class in self.classes_used(test, own, &entered) {
                entered.extend(self.initialisers.get(class.as_str()).into_iter().flatten());
            }
        }
        entered.sort_unstable();
        entered.dedup();
        entered
    }

    /// The binary name of the class that declares it.
    pub fn class_of(&self, helper: HelperIndex) -> &'s str {
        &self.profile.classes[self.profile.helpers[helper as usize].class as usize].name
    }

    /// The helper as it was compiled, even if a stub ran in its place.
    pub fn locate(&self, helper: HelperIndex, module: ModuleIndex) -> Option<Located<'s, 'p>> {
        let method = &self.profile.helpers[helper as usize];
        let (owner, descriptor) = (internal_name(self.class_of(helper)), as_compiled(&method.descriptor));
        self.side
            .find(module, MemberRef { owner: &owner, name: method.name.as_bytes(), descriptor: descriptor.as_bytes() })
    }

    /// What was entered for a class, less what only serves other suppliers of cases than these.
    fn fixtures_for(&self, module: ModuleIndex, class: &str, suppliers: &[String]) -> Vec<HelperIndex> {
        let Some(entered) = self.fixtures.get(&(module, class)) else { return Vec::new() };
        let mut known = self.supplying.borrow_mut();
        let supplying =
            known.entry((module, class.into())).or_insert_with(|| self.find_supplying(module, class, entered));
        let serves_test = |helper: &HelperIndex| {
            supplying.get(helper).is_none_or(|served| served.iter().any(|name| suppliers.contains(name)))
        };
        entered.iter().copied().filter(serves_test).collect()
    }

    /// The classes whose initialisers the test needs, whichever test set them off.
    fn classes_used(&self, test: &WholeTest, own: Option<Located>, entered: &[HelperIndex]) -> FxHashSet<String> {
        let mut used: FxHashSet<String> = entered.iter().map(|&helper| self.class_of(helper).into()).collect();
        used.extend(own.into_iter().flat_map(classes_read));
        used.extend(self.side.classes_around(test).iter().map(|class| binary_name(class.name)));
        used
    }

    /// A class's fixtures and its suppliers of cases are recorded together, and are told apart by who calls whom.
    fn find_supplying(&self, module: ModuleIndex, class: &str, entered: &[HelperIndex]) -> Supplying {
        let methods = self.side.methods_of(module, class);
        let wanted: FxHashSet<String> = methods.iter().flat_map(|it| annotations::suppliers(it.place())).collect();
        let mut supplying = Supplying::default();
        if wanted.is_empty() {
            return supplying;
        }
        let callers: Vec<_> =
            entered.iter().filter_map(|&helper| Some(Caller::new(helper, self.locate(helper, module)?))).collect();
        for caller in &callers {
            let name = annotations::supplier_name(caller.located.place());
            if wanted.contains(&name) {
                for reached in caller.reach(&callers) {
                    supplying.entry(reached.helper).or_default().push(name.clone());
                }
            }
        }
        // What a fixture calls too serves every test.
        let fixtures: Vec<_> = callers.iter().filter(|caller| !supplying.contains_key(&caller.helper)).collect();
        for reached in fixtures.into_iter().flat_map(|fixture| fixture.reach(&callers)) {
            supplying.remove(&reached.helper);
        }
        supplying
    }
}

/// A helper, with what it can call.
struct Caller<'s, 'p> {
    helper: HelperIndex,
    located: Located<'s, 'p>,
    /// The name and descriptor of each method that it calls or makes a lambda of.
    callees: FxHashSet<(&'p [u8], &'p [u8])>,
}

impl<'s, 'p> Caller<'s, 'p> {
    fn new(helper: HelperIndex, located: Located<'s, 'p>) -> Self {
        let mut callees: FxHashSet<_> =
            located.parts().map(|part| (part.method.name, part.method.descriptor)).collect();
        for instruction in located.instructions() {
            callees.extend(located.members_in(&instruction).iter().map(|member| (member.name, member.descriptor)));
        }
        Self { helper, located, callees }
    }

    /// Itself, and those of `all` that it calls, directly or not.
    fn reach<'c>(&'c self, all: &'c [Self]) -> Vec<&'c Self> {
        let (mut reached, mut next) = (vec![self], 0);
        while let Some(&caller) = reached.get(next) {
            for callee in all {
                let is_called =
                    caller.callees.contains(&(callee.located.method.name, callee.located.method.descriptor));
                if is_called && reached.iter().all(|known| known.helper != callee.helper) {
                    reached.push(callee);
                }
            }
            next += 1;
        }
        reached
    }
}

/// The classes whose static fields it reads.
fn classes_read(located: Located) -> Vec<String> {
    let reads = located.instructions().into_iter().filter(|instruction| instruction.op == GETSTATIC);
    reads.flat_map(|read| located.members_in(&read)).map(|field| binary_name(field.owner)).collect()
}
