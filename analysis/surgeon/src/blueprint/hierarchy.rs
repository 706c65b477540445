//! Program classes with their supertypes, and where a call on `this` can land among them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_bytecode::hierarchy;
use suitescope_classfile::{ClassFile, Member, access, binary_name, text};
use suitescope_profile::{ClassIndex, Method, MethodIndex, Profile, ProfileFile, Role, StoreError};

use super::self_calls::{Invocation, invocations_on_this};

/// An internal class name.
type Name<'p> = &'p [u8];

/// The classes and methods between which a blueprint draws arrows.
pub struct Hierarchy<'p> {
    classes: FxHashMap<Name<'p>, ClassFile<'p>>,
    /// For each class, itself and its supertypes, in the order in which a method is looked for.
    ancestries: FxHashMap<Name<'p>, Vec<Name<'p>>>,
    /// For each class, every direct and indirect subtype.
    subtypes: FxHashMap<Name<'p>, Vec<Name<'p>>>,
    /// The methods that can be callers and targets.
    methods: BTreeMap<MethodIndex, Listed<'p>>,
    /// Those again, by id and descriptor: an id leaves out the return type.
    indexes: FxHashMap<(&'p str, &'p str), MethodIndex>,
}

/// A method with the binary name of its class.
#[derive(Clone, Copy)]
pub(super) struct Listed<'p> {
    pub class: &'p str,
    pub method: &'p Method,
}

/// A call on `this` or `super`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    pub line: u32,
    /// The methods that it can dispatch to; ascending, and never empty.
    pub targets: Vec<MethodIndex>,
}

/// A method as a class file declares it.
#[derive(Clone, Copy)]
struct Declared<'h, 'p> {
    class: &'h ClassFile<'p>,
    member: &'h Member<'p>,
}

impl<'p> Hierarchy<'p> {
    /// The whole program. Where modules hold classes of one name, the first stands for all.
    pub fn of(profile: &'p Profile) -> Self {
        let mut classes = FxHashMap::default();
        let program = profile.classes.iter().filter(|class| class.role == Role::Program);
        for class in program.filter_map(|class| ClassFile::parse(&class.bytes).ok()) {
            classes.entry(class.name).or_insert(class);
        }
        let methods =
            profile.methods.iter().map(|method| Listed { class: &profile.classes[method.class as usize].name, method });
        Self::new(classes, (0..).zip(methods).collect())
    }

    /// Only these methods, their classes and the supertypes of those, so that little of a stored profile is read.
    pub(super) fn around(
        file: &'p ProfileFile,
        methods: BTreeMap<MethodIndex, Listed<'p>>,
    ) -> Result<Self, StoreError> {
        // The walk takes no errors, so the first is kept for afterwards.
        let failure = OnceCell::new();
        let lookup = |name: &[u8]| {
            stored_bytes(file, &binary_name(name)).unwrap_or_else(|error| {
                failure.get_or_init(|| error);
                None
            })
        };
        let mut classes = FxHashMap::default();
        let owners: BTreeSet<ClassIndex> = methods.values().map(|listed| listed.method.class).collect();
        for owner in owners {
            let Ok(class) = ClassFile::parse(&file.classes.get(owner)?.bytes) else { continue };
            for supertype in hierarchy(&class, &lookup) {
                classes.entry(supertype.name).or_insert(supertype);
            }
            // Of namesakes in several modules, the one that ran counts.
            classes.insert(class.name, class);
        }
        match failure.into_inner() {
            Some(error) => Err(error),
            None => Ok(Self::new(classes, methods)),
        }
    }

    fn new(classes: FxHashMap<Name<'p>, ClassFile<'p>>, methods: BTreeMap<MethodIndex, Listed<'p>>) -> Self {
        let lookup = |name: &[u8]| classes.get(name).map(|class| class.bytes);
        let ancestries: FxHashMap<Name, Vec<Name>> = classes
            .par_iter()
            .map(|(&name, class)| (name, hierarchy(class, &lookup).iter().map(|found| found.name).collect()))
            .collect();
        let mut subtypes: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
        for (&name, ancestry) in &ancestries {
            for &supertype in &ancestry[1..] {
                subtypes.entry(supertype).or_default().push(name);
            }
        }
        let mut indexes = FxHashMap::default();
        for (&index, &Listed { method, .. }) in &methods {
            indexes.insert((method.id.as_str(), method.descriptor.as_str()), index);
        }
        Self { classes, ancestries, subtypes, methods, indexes }
    }

    /// The binary names of a class's superclasses among these classes, nearest first.
    pub fn superclasses(&self, class: &str) -> Vec<String> {
        let Some(class) = self.class_named(class) else { return Vec::new() };
        let supertypes = self.ancestry(class.name).skip(1);
        supertypes.filter(|found| !found.is(access::INTERFACE)).map(|found| binary_name(found.name)).collect()
    }

    /// A method's calls on `this` or `super` that can reach one of these methods.
    pub fn self_call_sites(&self, method: MethodIndex) -> Vec<CallSite> {
        let Some(caller) = self.declared(method) else { return Vec::new() };
        let invocations = invocations_on_this(caller.class, caller.member).into_iter();
        let sites = invocations.map(|call| CallSite { line: call.line, targets: self.targets(caller.class, call) });
        sites.filter(|site| !site.targets.is_empty()).collect()
    }

    fn declared(&self, index: MethodIndex) -> Option<Declared<'_, 'p>> {
        let Listed { class, method } = self.methods.get(&index)?;
        let class = self.class_named(class)?;
        let mut members = class.methods.iter();
        let member = members.find(|it| text(it.name) == method.name && text(it.descriptor) == method.descriptor)?;
        Some(Declared { class, member })
    }

    /// A bridge is in no profile, so a call that lands on one goes on to what the bridge calls.
    fn targets(&self, caller: &ClassFile<'p>, call: Invocation<'p>) -> Vec<MethodIndex> {
        let mut found = BTreeSet::new();
        let mut bridges_seen = BTreeSet::new();
        let mut pending = vec![(caller, call)];
        while let Some((caller, call)) = pending.pop() {
            for Declared { class, member } in self.implementations(caller, call) {
                if !member.is(access::BRIDGE) {
                    found.extend(self.indexes.get(&(&*class.method_id(member), &*text(member.descriptor))).copied());
                } else if bridges_seen.insert((class.name, member.span.start)) {
                    pending.extend(invocations_on_this(class, member).into_iter().map(|call| (class, call)));
                }
            }
        }
        found.into_iter().collect()
    }

    /// What the caller's class would run, and each override below it.
    fn implementations(&self, caller: &ClassFile<'p>, call: Invocation<'p>) -> Vec<Declared<'_, 'p>> {
        let start = if call.is_direct { call.callee.owner } else { caller.name };
        // Constructors are not inherited.
        let depth = if call.callee.name == b"<init>" { 1 } else { usize::MAX };
        let resolved = self.ancestry(start).take(depth).find_map(|class| Declared::callee_in(class, call));
        let mut all = Vec::from_iter(resolved);
        if call.is_direct || resolved.is_some_and(|resolved| resolved.member.is(access::PRIVATE)) {
            return all;
        }
        for subtype in self.subtypes.get(caller.name).into_iter().flatten() {
            if let Some(namesake) = Declared::callee_in(&self.classes[subtype], call)
                && namesake.overrides(resolved)
            {
                all.push(namesake);
            }
        }
        all
    }

    fn ancestry(&self, name: Name<'p>) -> impl Iterator<Item = &ClassFile<'p>> {
        self.ancestries.get(name).into_iter().flatten().map(|name| &self.classes[name])
    }

    fn class_named(&self, binary_name: &str) -> Option<&ClassFile<'p>> {
        let internal_name = binary_name.replace('.', "/");
        // Class files spell letters outside the BMP otherwise than UTF-8 does, so those need a search.
        if binary_name.chars().any(|letter| letter.len_utf16() > 1) {
            return self.classes.values().find(|class| text(class.name) == internal_name);
        }
        self.classes.get(internal_name.as_bytes())
    }
}

impl<'h, 'p> Declared<'h, 'p> {
    fn callee_in(class: &'h ClassFile<'p>, call: Invocation<'p>) -> Option<Self> {
        Some(Self { class, member: class.method(call.callee.name, call.callee.descriptor)? })
    }

    /// `inherited` is `None` where a library declares it, and it must then be open to overriding.
    fn overrides(self, inherited: Option<Self>) -> bool {
        let can_see_inherited = inherited.is_none_or(|inherited| {
            inherited.member.is(access::PUBLIC | access::PROTECTED)
                || package(inherited.class.name) == package(self.class.name)
        });
        can_see_inherited && !self.member.is(access::PRIVATE | access::STATIC)
    }
}

fn stored_bytes<'p>(file: &'p ProfileFile, binary_name: &str) -> Result<Option<&'p [u8]>, StoreError> {
    let row = file.classes.partition_point(|class| class.name.as_str() < binary_name)?;
    if row == file.classes.len() {
        return Ok(None);
    }
    let class = file.classes.get(row)?;
    Ok((class.name == binary_name).then_some(class.bytes.as_slice()))
}

fn package(name: Name<'_>) -> &[u8] {
    &name[..name.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
}
