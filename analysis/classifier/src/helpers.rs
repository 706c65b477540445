//! Finds the fixtures and helpers that a test ran.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::link::as_compiled;
use suitescope_classfile::binary_name;
use suitescope_classfile::internal_name;
use suitescope_classfile::op::GETSTATIC;
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{HelperIndex, ModuleIndex, Profile, SharedKind};

use crate::code::annotations;
use crate::side::{Located, Side};
use suitescope_profile::WholeTest;

/// The helpers of one run that were entered for a class, and not for any one test.
pub(crate) struct ClassWork<'p> {
    profile: &'p Profile,
    initialisers: FxHashMap<&'p str, Vec<HelperIndex>>,
    fixtures: FxHashMap<(ModuleIndex, &'p str), Vec<HelperIndex>>,
    /// For each class that was asked about, the helpers that only supply cases, with the suppliers that they serve.
    supplying: RefCell<FxHashMap<(ModuleIndex, String), Supplying>>,
}

type Supplying = FxHashMap<HelperIndex, Vec<String>>;

/// The class, then those around it.
impl<'p> ClassWork<'p> {
    pub fn of(profile: &'p Profile) -> Self {
        let (initialisers, fixtures, supplying) = Default::default();
        let mut work = Self { profile, initialisers, fixtures, supplying };
        for shared in &profile.shared {
            match &shared.kind {
                SharedKind::Initializer(class) => work.initialisers.entry(class).or_default().extend(&shared.helpers),
                SharedKind::Fixture(class) => {
                    work.fixtures.entry((shared.module, class)).or_default().extend(&shared.helpers);
                }
                SharedKind::Startup | SharedKind::Context(_) | SharedKind::Unowned => {}
            }
        }
        work
    }

    /// All that this run entered for a test: by itself, for its class, and to initialise the test classes that it uses.
    /// `home` is the version that the test is from.
    pub fn entered(&self, test: &WholeTest, home: &Side) -> Vec<HelperIndex> {
        let (module, own) = (test.module(), home.locate(test));
        let mut entered: Vec<_> = test.helpers().collect();
        let suppliers = own.map(|own| annotations::suppliers(own.place)).unwrap_or_default();
        for class in enclosing(test.class()) {
            let Some(fixtures) = self.fixtures.get(&(module, class)) else { continue };
            let mut known = self.supplying.borrow_mut();
            let supplying = known
                .entry((module, class.into()))
                .or_insert_with(|| self.find_supplying(module, class, fixtures, home));
            let serves = |helper: &&HelperIndex| {
                supplying.get(helper).is_none_or(|served| served.iter().any(|name| suppliers.contains(name)))
            };
            entered.extend(fixtures.iter().filter(serves));
        }
        if !self.initialisers.is_empty() {
            let mut used: Vec<String> = entered.iter().map(|&helper| self.class_of(helper).into()).collect();
            used.extend(own.into_iter().flat_map(classes_read));
            let ancestry = enclosing(test.class()).flat_map(|class| home.tests(module).ancestry(&internal_name(class)));
            used.extend(ancestry.map(|class| binary_name(class.name)));
            used.sort_unstable();
            used.dedup();
            entered.extend(used.iter().filter_map(|class| self.initialisers.get(class.as_str())).flatten());
        }
        entered.sort_unstable();
        entered.dedup();
        entered
    }

    pub fn class_of(&self, helper: HelperIndex) -> &'p str {
        &self.profile.classes[self.profile.helpers[helper as usize].class as usize].name
    }

    pub fn locate<'s, 'h>(
        &self,
        helper: HelperIndex,
        module: ModuleIndex,
        home: &'s Side<'h>,
    ) -> Option<Located<'s, 'h>> {
        let method = &self.profile.helpers[helper as usize];
        let descriptor = as_compiled(&method.descriptor);
        home.find(module, &internal_name(self.class_of(helper)), method.name.as_bytes(), descriptor.as_bytes())
    }

    /// A class's fixtures and its suppliers of cases are recorded together, and are told apart by who calls whom.
    fn find_supplying(&self, module: ModuleIndex, class: &str, entered: &[HelperIndex], home: &Side) -> Supplying {
        let ancestry = home.tests(module).ancestry(&internal_name(class));
        let methods = ancestry.iter().flat_map(|&class| class.methods.iter().map(move |method| (class, method)));
        let wanted: FxHashSet<String> = methods.flat_map(annotations::suppliers).collect();
        if wanted.is_empty() {
            return Supplying::default();
        }
        let located: Vec<_> = entered.iter().filter_map(|&h| Some((h, self.locate(h, module, home)?))).collect();
        let callees: Vec<_> = located.iter().map(|&(_, method)| signatures_used(method)).collect();
        let reach = |root: usize| {
            let (mut reached, mut next) = (vec![root], 0);
            while let Some(&caller) = reached.get(next) {
                let is_called = |&callee: &usize| {
                    let method = located[callee].1.place.1;
                    !reached.contains(&callee) && callees[caller].contains(&(method.name, method.descriptor))
                };
                let called: Vec<_> = (0..located.len()).filter(is_called).collect();
                reached.extend(called);
                next += 1;
            }
            reached.into_iter().map(|position| located[position].0)
        };
        let names: Vec<_> = located.iter().map(|(_, method)| annotations::supplier_name(method.place)).collect();
        let mut supplying = Supplying::default();
        for (root, name) in names.iter().enumerate().filter(|(_, name)| wanted.contains(*name)) {
            reach(root).for_each(|helper| supplying.entry(helper).or_default().push(name.clone()));
        }
        let fixtures: Vec<_> = (0..located.len()).filter(|&root| !supplying.contains_key(&located[root].0)).collect();
        fixtures.into_iter().flat_map(reach).for_each(|helper| drop(supplying.remove(&helper)));
        supplying
    }
}

/// The name and descriptor of each method that this one calls or makes a lambda of.
fn signatures_used<'p>(method: Located<'_, 'p>) -> FxHashSet<(&'p [u8], &'p [u8])> {
    let (class, own) = method.place;
    let instructions = class.code(own).ok().flatten().map(|code| code.instructions).unwrap_or_default();
    let constants = instructions.iter().filter_map(|instruction| instruction.constant());
    let members = constants.flat_map(|constant| class.handles_of(constant).chain(class.pool.member(constant)));
    let parts = method.classes().parts(method.place).into_iter().map(|(_, part)| (part.name, part.descriptor));
    members.map(|member| (member.name, member.descriptor)).chain(parts).collect()
}

/// The classes whose static fields it reads.
fn classes_read(method: Located) -> Vec<String> {
    let (class, own) = method.place;
    let instructions = class.code(own).ok().flatten().map(|code| code.instructions).unwrap_or_default();
    let reads = instructions.iter().filter(|instruction| instruction.op == GETSTATIC);
    reads.filter_map(|read| Some(binary_name(class.pool.member(read.constant()?).ok()?.owner))).collect()
}
