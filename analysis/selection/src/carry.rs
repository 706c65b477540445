//! Takes the rows of the tests that need not run over into a profile of the new build.

use rustc_hash::FxHashMap;
use suitescope_bytecode::normal::{Normaliser, Place};
use suitescope_bytecode::state::key;
use suitescope_classfile::{MemberRef, binary_name, internal_name, text};
use suitescope_collector::merge::{Mapping, update};
use suitescope_profile::class_names::is_within;
use suitescope_profile::{ClassIndex, Helper, HelperIndex, MethodIndex, Profile, SharedKind, Test};

use crate::code::Changes;
use crate::modules::Namesakes;

/// A method, by names that hold across profiles.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Name {
    class: String,
    method: String,
    descriptor: String,
}

/// What a recorded method is in the new build, where it has the same code.
struct Counterpart {
    name: Name,
    /// That code is spread differently over its lines, so recorded lines cannot be moved.
    is_relaid: bool,
}

pub(crate) struct Carry {
    namesakes: Namesakes,
    /// By the old profile's indexes.
    methods: Vec<Option<Counterpart>>,
    helpers: Vec<Option<Counterpart>>,
}

impl Carry {
    pub fn new<'a>(
        profile: &Profile,
        old: &Normaliser<'a>,
        new: &Normaliser<'a>,
        changes: &Changes<'a>,
        namesakes: Namesakes,
    ) -> Self {
        let follow = |class: ClassIndex, name: &str, descriptor: &str| {
            let owner = internal_name(&profile.classes[class as usize].name);
            let was = find(old, MemberRef { owner: &owner, name: name.as_bytes(), descriptor: descriptor.as_bytes() })?;
            if changes.methods.contains_key(&key(was)) {
                return None;
            }
            let now = changes.renumbered.get(&key(was)).copied().unwrap_or(key(was));
            let is = find(new, now)?;
            let name = Name {
                class: binary_name(now.owner),
                method: text(now.name).into(),
                descriptor: text(now.descriptor).into(),
            };
            Some(Counterpart { name, is_relaid: was.0.bytes != is.0.bytes && layout(was) != layout(is) })
        };
        let methods = profile.methods.iter().map(|it| follow(it.class, &it.name, &it.descriptor)).collect();
        let helpers = profile.helpers.iter().map(|it| follow(it.class, &it.name, &it.descriptor)).collect();
        Self { namesakes, methods, helpers }
    }

    /// Tests whose code only moved between lines: they cannot fail, but their recorded lines no longer fit. By position.
    pub fn tests_with_stale_lines(&self, old: &Profile) -> Vec<usize> {
        let is_relaid = |method: MethodIndex| self.methods[method as usize].as_ref().is_some_and(|it| it.is_relaid);
        let works: Vec<_> = old.shared.iter().filter(|work| work.methods.iter().any(|it| is_relaid(it.0))).collect();
        let is_stale = |test: &Test| {
            let serves = |kind: &SharedKind| match kind {
                SharedKind::Fixture(class) | SharedKind::Context(class) => is_within(&test.class, class),
                _ => true,
            };
            test.calls.iter().any(|call| is_relaid(call.method))
                || works.iter().any(|work| work.module == test.module && serves(&work.kind))
        };
        (0..old.tests.len()).filter(|&position| is_stale(&old.tests[position])).collect()
    }

    /// `fresh` is a run of the new build that lists all of its classes. `keeps` picks the old rows that still hold.
    pub fn update(&self, old: &Profile, mut fresh: Profile, keeps: impl Fn(&Test) -> bool) -> Profile {
        let methods = self.method_indexes(&fresh);
        let helpers = self.helper_indexes(old, &mut fresh);
        update(old, fresh, &Mapping { modules: self.namesakes.to_vec(), methods, helpers }, keeps)
    }

    fn method_indexes(&self, fresh: &Profile) -> Vec<Option<MethodIndex>> {
        let names = fresh.methods.iter().map(|it| name_in(fresh, it.class, &it.name, &it.descriptor));
        let indexes: FxHashMap<Name, MethodIndex> = names.zip(0..).collect();
        let index = |counterpart: &Option<Counterpart>| match counterpart {
            Some(Counterpart { name, is_relaid: false }) => indexes.get(name).copied(),
            _ => None,
        };
        self.methods.iter().map(index).collect()
    }

    /// A profile lists only the helpers that were entered, so those of the spared tests are added to it.
    fn helper_indexes(&self, old: &Profile, fresh: &mut Profile) -> Vec<Option<HelperIndex>> {
        let names = fresh.helpers.iter().map(|it| name_in(fresh, it.class, &it.name, &it.descriptor));
        let known: FxHashMap<Name, HelperIndex> = names.zip(0..).collect();
        let mut index = |recorded: &Helper, name: &Name| {
            if let Some(&index) = known.get(name) {
                return Some(index);
            }
            let module = self.namesakes.get(old.classes[recorded.class as usize].module);
            let first = fresh.classes.partition_point(|class| class.name < name.class);
            let twins =
                (first as ClassIndex..).zip(&fresh.classes[first..]).take_while(|(_, it)| it.name == name.class);
            let (class, _) = twins.min_by_key(|(_, class)| Some(class.module) != module)?;
            fresh.helpers.push(Helper { class, name: name.method.clone(), descriptor: name.descriptor.clone() });
            Some(fresh.helpers.len() as HelperIndex - 1)
        };
        old.helpers.iter().zip(&self.helpers).map(|(recorded, now)| index(recorded, &now.as_ref()?.name)).collect()
    }
}

fn name_in(profile: &Profile, class: ClassIndex, method: &str, descriptor: &str) -> Name {
    Name { class: profile.classes[class as usize].name.clone(), method: method.into(), descriptor: descriptor.into() }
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
