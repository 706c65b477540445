//! Takes the rows of the tests that need not run over into a profile of the new build.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{Normaliser, Place};
use suitescope_classfile::internal_name;
use suitescope_classfile::{MemberRef, binary_name, text};
use suitescope_collector::merge::{Mapping, update};
use suitescope_profile::{Helper, ModuleIndex, Profile, SharedKind, Test, TestId};

use super::changes::{Changes, key};

/// A class's binary name, then a method's name and descriptor.
type Name = (String, String, String);

pub struct Carry {
    modules: Vec<Option<ModuleIndex>>,
    /// By old module and id.
    kept: FxHashSet<(ModuleIndex, TestId)>,
    /// What each recorded method and helper is called in the new build, if it has the same code there.
    methods: Vec<Option<Name>>,
    helpers: Vec<Option<Name>>,
    /// The recorded methods whose code is the same but spread differently over lines.
    relaid: Vec<bool>,
}

/// For each instruction, the rank of its line among the method's lines.
fn layout((class, method): Place) -> Vec<usize> {
    let instructions = class.code(method).ok().flatten().map(|code| code.instructions).unwrap_or_default();
    let mut lines: Vec<_> = instructions.iter().map(|instruction| instruction.line).collect();
    lines.sort_unstable();
    lines.dedup();
    instructions.iter().map(|instruction| lines.partition_point(|&line| line < instruction.line)).collect()
}

fn find<'n, 'a>(classes: &'n Normaliser<'a>, method: MemberRef) -> Option<Place<'n, 'a>> {
    let class = classes.class(method.owner)?;
    Some((class, class.method(method.name, method.descriptor)?))
}

impl Carry {
    pub(super) fn new<'a>(
        old: &Profile,
        [before, after]: [&Normaliser<'a>; 2],
        changes: &Changes<'a>,
        modules: Vec<Option<ModuleIndex>>,
        kept: FxHashSet<(ModuleIndex, TestId)>,
    ) -> Self {
        let follow = |class: u32, name: &str, descriptor: &str| {
            let owner = internal_name(&old.classes[class as usize].name);
            let was =
                find(before, MemberRef { owner: &owner, name: name.as_bytes(), descriptor: descriptor.as_bytes() })?;
            let now = changes.renumbered.get(&key(was)).copied().unwrap_or(key(was));
            let is = find(after, now).filter(|_| !changes.methods.contains_key(&key(was)))?;
            let is_relaid = was.0.bytes != is.0.bytes && layout(was) != layout(is);
            Some(((binary_name(now.owner), text(now.name).into(), text(now.descriptor).into()), is_relaid))
        };
        let methods = old.methods.iter().map(|it| follow(it.class, &it.name, &it.descriptor).unzip());
        let (methods, relaid) = methods.map(|(name, is_relaid)| (name, is_relaid == Some(true))).unzip();
        let helpers = old.helpers.iter().map(|it| Some(follow(it.class, &it.name, &it.descriptor)?.0)).collect();
        Self { modules, kept, methods, helpers, relaid }
    }

    /// The tests that cannot act differently, but whose lines no longer fit a method that was only reformatted, each
    /// with its module in the new build. They must run again for the profile to stay true.
    pub fn stale<'p>(&self, old: &'p Profile) -> Vec<(ModuleIndex, &'p Test)> {
        let is_relaid = |method: u32| self.relaid[method as usize];
        let works: Vec<_> = old.shared.iter().filter(|work| work.methods.iter().any(|it| is_relaid(it.0))).collect();
        let is_stale = |test: &&Test| {
            let serves =
                |kind: &SharedKind| !matches!(kind, SharedKind::Fixture(class) if !test.class.starts_with(class));
            test.calls.iter().any(|call| is_relaid(call.method))
                || works.iter().any(|work| work.module == test.module && serves(&work.kind))
        };
        let stale = old.tests.iter().filter(|test| self.keeps(old, test)).filter(is_stale);
        stale.filter_map(|test| Some((self.modules[test.module as usize]?, test))).collect()
    }

    pub fn keeps(&self, old: &Profile, test: &Test) -> bool {
        self.kept.contains(&(test.module, old.unprefixed(test.module, test.method_id()).to_owned()))
    }

    /// `fresh` is a run of the new build's impacted and stale tests, and lists all of its classes.
    pub fn update(&self, old: &Profile, mut fresh: Profile) -> Profile {
        let class_name = |class: u32| fresh.classes[class as usize].name.clone();
        let named = (0..)
            .zip(&fresh.methods)
            .map(|(index, it)| ((class_name(it.class), it.name.clone(), it.descriptor.clone()), index));
        let mut indexes: FxHashMap<Name, u32> = named.collect();
        let counterpart =
            |(name, &is_relaid): (&Option<Name>, &bool)| indexes.get(name.as_ref().filter(|_| !is_relaid)?).copied();
        let methods = self.methods.iter().zip(&self.relaid).map(counterpart).collect();

        let named = (0..)
            .zip(&fresh.helpers)
            .map(|(index, it)| ((class_name(it.class), it.name.clone(), it.descriptor.clone()), index));
        indexes = named.collect();
        let mut helpers = Vec::new();
        for (recorded, name) in old.helpers.iter().zip(&self.helpers) {
            let mut add = |(class, name, descriptor): &Name| {
                let first = fresh.classes.partition_point(|known| known.name < *class);
                let module = self.modules.get(old.classes[recorded.class as usize].module as usize).copied().flatten();
                let namesakes =
                    (first as u32..).zip(&fresh.classes[first..]).take_while(|(_, known)| known.name == *class);
                let (class, _) = namesakes.min_by_key(|(_, known)| Some(known.module) != module)?;
                fresh.helpers.push(Helper { class, name: name.clone(), descriptor: descriptor.clone() });
                Some(fresh.helpers.len() as u32 - 1)
            };
            helpers.push(name.as_ref().and_then(|name| indexes.get(name).copied().or_else(|| add(name))));
        }
        let mapping = Mapping { modules: self.modules.clone(), methods, helpers };
        update(old, fresh, &mapping, |test| self.keeps(old, test))
    }
}
