//! Program classes with their supertypes, and where a call on `this` can land among them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use suitescope_classfile::{ClassFile, Member, access, binary_name, op, text};
use suitescope_profile::{Class, Method, MethodIndex, Profile, ProfileFile, Role, StoreError};

use super::self_calls::{SelfCall, self_calls};

/// An internal class name.
type Name<'p> = &'p [u8];

pub struct Hierarchy<'p> {
    /// By binary name.
    classes: FxHashMap<String, ClassFile<'p>>,
    /// For each class, every direct and indirect subtype.
    subtypes: FxHashMap<Name<'p>, Vec<Name<'p>>>,
    /// The methods that can be callers and targets.
    methods: BTreeMap<MethodIndex, &'p Method>,
    /// By id and descriptor.
    indexes: FxHashMap<(&'p str, &'p str), MethodIndex>,
}

impl<'p> Hierarchy<'p> {
    /// The whole program.
    pub fn of(profile: &'p Profile) -> Self {
        let program = profile.classes.iter().rev().filter(|class| class.role == Role::Program);
        Self::new(program.filter_map(parsed).collect(), (0..).zip(&profile.methods).collect())
    }

    /// Only these methods, their classes and the supertypes of those.
    pub(super) fn around(
        file: &'p ProfileFile,
        methods: BTreeMap<MethodIndex, &'p Method>,
    ) -> Result<Self, StoreError> {
        let mut classes = FxHashMap::default();
        let mut pending: Vec<u32> = methods.values().map(|method| method.class).collect();
        let mut seen = BTreeSet::new();
        while let Some(index) = pending.pop() {
            if !seen.insert(index) {
                continue;
            }
            let Some((name, class)) = parsed(file.classes.get(index)?) else { continue };
            for supertype in class.supertypes().map(binary_name) {
                let row = file.classes.partition_point(|class| class.name < supertype)?;
                if row < file.classes.len() && file.classes.get(row)?.name == supertype {
                    pending.push(row);
                }
            }
            classes.insert(name, class);
        }
        Ok(Self::new(classes, methods))
    }

    fn new(classes: FxHashMap<String, ClassFile<'p>>, methods: BTreeMap<MethodIndex, &'p Method>) -> Self {
        let indexes = methods.iter().map(|(&index, method)| ((method.id.as_str(), method.descriptor.as_str()), index));
        let mut hierarchy = Self { indexes: indexes.collect(), classes, subtypes: FxHashMap::default(), methods };
        let mut subtypes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for class in hierarchy.classes.values() {
            for supertype in hierarchy.lineage(class.name).into_iter().skip(1) {
                subtypes.entry(supertype.name).or_default().push(class.name);
            }
        }
        hierarchy.subtypes = subtypes;
        hierarchy
    }

    /// The binary names of a class's superclasses, nearest first, up to the first that is not the program's.
    pub fn ancestors(&self, class: &str) -> Vec<String> {
        let parent = |name: &str| self.classes.get(name)?.superclass.map(binary_name);
        std::iter::successors(parent(class), |name| parent(name)).take(self.classes.len()).collect()
    }

    /// The line of each of a method's calls on `this` or `super`, with the methods that it can dispatch to.
    pub fn self_call_sites(&self, method: MethodIndex) -> Vec<(u32, Vec<MethodIndex>)> {
        let declaration = || {
            let method = self.methods.get(&method)?;
            let class = self.classes.get(method.id.split_once('#')?.0)?;
            let is_it =
                |member: &&Member| text(member.name) == method.name && text(member.descriptor) == method.descriptor;
            Some((class, class.methods.iter().find(is_it)?))
        };
        let Some((class, member)) = declaration() else { return Vec::new() };
        let sites = self_calls(class, member).into_iter().map(|call| (call.line, self.targets(class, call)));
        sites.filter(|(_, targets)| !targets.is_empty()).collect()
    }

    fn targets(&self, caller: &ClassFile<'p>, call: SelfCall<'p>) -> Vec<MethodIndex> {
        let mut found = BTreeSet::new();
        let mut pending = vec![(caller, call)];
        let mut bridges = BTreeSet::new();
        while let Some((caller, call)) = pending.pop() {
            for (class, member) in self.implementations(caller, call) {
                if !member.is(access::BRIDGE) {
                    found.extend(self.indexes.get(&(&*class.method_id(member), &*text(member.descriptor))).copied());
                } else if bridges.insert((class.name, member.span.start)) {
                    pending.extend(self_calls(class, member).into_iter().map(|call| (class, call)));
                }
            }
        }
        found.into_iter().collect()
    }

    /// What the caller's class would run, and each override below it.
    fn implementations(&self, caller: &ClassFile<'p>, call: SelfCall<'p>) -> Vec<(&ClassFile<'p>, &Member<'p>)> {
        let (name, descriptor) = (call.callee.name, call.callee.descriptor);
        let declared = |class| Some((class, ClassFile::method(class, name, descriptor)?));
        let start = if call.op == op::INVOKESPECIAL { call.callee.owner } else { caller.name };
        let depth = if name == b"<init>" { 1 } else { usize::MAX };
        let inherited = self.lineage(start).into_iter().take(depth).find_map(declared);
        let mut all = Vec::from_iter(inherited);
        if call.op == op::INVOKESPECIAL || inherited.is_some_and(|(_, member)| member.is(access::PRIVATE)) {
            return all;
        }
        let only_package = inherited.filter(|(_, member)| !member.is(access::PUBLIC | access::PROTECTED));
        let below = self.subtypes.get(caller.name).into_iter().flatten().filter_map(|&name| self.class(name));
        all.extend(below.filter_map(declared).filter(|(class, member)| {
            !member.is(access::PRIVATE | access::STATIC)
                && only_package.is_none_or(|(owner, _)| package(owner.name) == package(class.name))
        }));
        all
    }

    /// A class, its superclasses, and then their interfaces: the order in which a method is looked for.
    fn lineage(&self, name: Name) -> Vec<&ClassFile<'p>> {
        let superclasses = std::iter::successors(self.class(name), |class| self.class(class.superclass?));
        let mut all: Vec<_> = superclasses.take(self.classes.len()).collect();
        let mut next = 0;
        while let Some(&class) = all.get(next) {
            for interface in class.interfaces.iter().filter_map(|name| self.class(name)) {
                if all.iter().all(|known| known.name != interface.name) {
                    all.push(interface);
                }
            }
            next += 1;
        }
        all
    }

    fn class(&self, name: Name) -> Option<&ClassFile<'p>> {
        self.classes.get(&binary_name(name))
    }
}

fn parsed(class: &Class) -> Option<(String, ClassFile<'_>)> {
    Some((class.name.clone(), ClassFile::parse(&class.bytes).ok()?))
}

fn package(name: Name<'_>) -> &[u8] {
    &name[..name.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
}
