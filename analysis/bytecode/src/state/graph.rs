//! The methods that a run entered, with the calls between them and the static fields that they read.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::op::{GETSTATIC, INVOKEDYNAMIC, INVOKEINTERFACE, INVOKESTATIC, INVOKEVIRTUAL, PUTSTATIC};
use suitescope_classfile::probe::is_listed;
use suitescope_classfile::{ClassFile, Code, Instruction, Member, MemberRef, access, binary_name, internal_name, text};
use suitescope_profile::{HelperIndex, MethodIndex, Profile};

use super::dispatch::Dispatch;
pub use super::dispatch::Node;
use super::library::gives_nothing;
use crate::normal::{Normaliser, Place};

/// What names a method across builds.
pub fn key<'a>((class, method): Place<'_, 'a>) -> MemberRef<'a> {
    MemberRef { owner: class.name, name: method.name, descriptor: method.descriptor }
}

/// A field of the project, by the class that declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Field<'a> {
    pub owner: &'a [u8],
    pub name: &'a [u8],
}

impl Field<'_> {
    pub fn id(self) -> String {
        format!("{}#{}", binary_name(self.owner), text(self.name))
    }
}

pub struct Method<'c, 'a> {
    pub class: &'c ClassFile<'a>,
    pub member: &'c Member<'a>,
    pub code: Code<'a>,
    /// Whether its entries are recorded. If not, it counts as entered wherever a caller is.
    pub is_listed: bool,
    /// Its position in the profile, if it is the program's.
    pub index: Option<MethodIndex>,
    pub callers: Vec<Node>,
    unlisted_callees: Vec<Node>,
}

pub struct Graph<'c, 'a> {
    pub classes: &'c Normaliser<'a>,
    pub methods: Vec<Method<'c, 'a>>,
    pub readers: FxHashMap<Field<'a>, Vec<Node>>,
    /// The final static fields that hold a collection which is empty for good.
    always_empty: FxHashSet<Field<'a>>,
    by_key: FxHashMap<MemberRef<'a>, Node>,
    dispatch: Dispatch<'a>,
    /// By the profile's indexes.
    of_method: Vec<Option<Node>>,
    of_helper: Vec<Option<Node>>,
}

impl<'c, 'a> Graph<'c, 'a> {
    pub fn of(profile: &Profile, classes: &'c Normaliser<'a>) -> Self {
        let mut graph = Self {
            classes,
            methods: Vec::new(),
            readers: FxHashMap::default(),
            always_empty: FxHashSet::default(),
            by_key: FxHashMap::default(),
            dispatch: Dispatch::default(),
            of_method: Vec::new(),
            of_helper: Vec::new(),
        };
        let called = profile.tests.iter().flat_map(|test| &test.calls).map(|call| call.method);
        let shared = profile.shared.iter().flat_map(|work| &work.methods).map(|&(method, _)| method);
        let entered: FxHashSet<MethodIndex> = called.chain(shared).collect();
        let owner = |class: u32| classes.class(&internal_name(&profile.classes[class as usize].name));
        for (index, method) in (0..).zip(&profile.methods) {
            let may_have_run = entered.contains(&index) || method.unmeasured.is_some();
            let class = if may_have_run { owner(method.class) } else { None };
            let node = class.and_then(|class| graph.add_named(class, &method.name, &method.descriptor));
            if let Some(node) = node {
                graph.methods[node].index = Some(index);
            }
            graph.of_method.push(node);
        }
        for helper in &profile.helpers {
            let node = owner(helper.class).and_then(|class| graph.add_named(class, &helper.name, &helper.descriptor));
            graph.of_helper.push(node);
        }
        for class in classes.classes() {
            for member in class.methods.iter().filter(|member| !is_listed(class, member)) {
                graph.add(class, member);
            }
        }
        graph.always_empty = classes.classes().flat_map(|class| graph.empty_constants(class)).collect();
        graph.link();
        graph
    }

    fn add_named(&mut self, class: &'c ClassFile<'a>, name: &str, descriptor: &str) -> Option<Node> {
        let member = class.methods.iter().find(|it| text(it.name) == name && text(it.descriptor) == descriptor)?;
        self.add(class, member)
    }

    fn add(&mut self, class: &'c ClassFile<'a>, member: &'c Member<'a>) -> Option<Node> {
        if let Some(known) = self.node(key((class, member))) {
            return Some(known);
        }
        let (code, node) = (class.code(member).ok()??, self.methods.len());
        let is_listed = is_listed(class, member);
        self.methods.push(Method {
            class,
            member,
            code,
            is_listed,
            index: None,
            callers: Vec::new(),
            unlisted_callees: Vec::new(),
        });
        self.by_key.insert(key((class, member)), node);
        self.dispatch.add(node, (class, member), self.classes);
        Some(node)
    }

    fn link(&mut self) {
        for node in 0..self.methods.len() {
            let Method { class, code, member, .. } = &self.methods[node];
            let mut callees: Vec<Node> = code.instructions.iter().flat_map(|it| self.callees(class, it)).collect();
            // A library may call back into the lambdas and anonymous classes that a method makes.
            callees.extend(self.classes.parts((class, member)).into_iter().skip(1).filter_map(|it| self.node(key(it))));
            callees.sort_unstable();
            callees.dedup();
            let reads = code.instructions.iter().filter(|instruction| instruction.op == GETSTATIC);
            let fields: FxHashSet<_> = reads.filter_map(|instruction| self.field_of(class, instruction)).collect();
            for field in fields {
                self.readers.entry(field).or_default().push(node);
            }
            for callee in callees {
                self.methods[callee].callers.push(node);
                if !self.methods[callee].is_listed {
                    self.methods[node].unlisted_callees.push(callee);
                }
            }
        }
    }

    fn empty_constants(&self, class: &ClassFile<'a>) -> Vec<Field<'a>> {
        let initialiser = class.method(b"<clinit>", b"()V").and_then(|member| class.code(member).ok()?);
        let instructions = initialiser.map(|code| code.instructions).unwrap_or_default();
        let is_final = |field: &Field| class.fields.iter().any(|it| it.name == field.name && it.is(access::FINAL));
        let (mut empty, mut others) = (Vec::new(), FxHashSet::default());
        let joins: FxHashSet<u32> = instructions.iter().flat_map(Instruction::targets).collect();
        for (at, pair) in (1..).zip(instructions.windows(2)).filter(|(_, pair)| pair[1].op == PUTSTATIC) {
            let Some(field) = self.field_of(class, &pair[1]).filter(|it| it.owner == class.name) else { continue };
            let callee =
                pair[0].constant().filter(|_| pair[0].op == INVOKESTATIC).and_then(|it| class.pool.member(it).ok());
            if is_final(&field) && !joins.contains(&at) && callee.is_some_and(gives_nothing) {
                empty.push(field);
            } else {
                others.insert(field);
            }
        }
        empty.retain(|field| !others.contains(field));
        empty
    }

    /// Nothing can be stored into such a field, though a list that code adds to may seem to come from it.
    pub(super) fn is_always_empty(&self, field: &Field) -> bool {
        self.always_empty.contains(field)
    }

    pub fn node(&self, method: MemberRef) -> Option<Node> {
        self.by_key.get(&method).copied()
    }

    pub fn of_method(&self, index: MethodIndex) -> Option<Node> {
        self.of_method[index as usize]
    }

    /// The recorded methods that an instruction may set running.
    pub fn callees(&self, class: &ClassFile<'a>, instruction: &Instruction) -> Vec<Node> {
        let Some(constant) = instruction.constant().filter(|_| instruction.is_call()) else { return Vec::new() };
        match (instruction.op, class.pool.member(constant)) {
            (INVOKEDYNAMIC, _) => {
                class.handles_of(constant).flat_map(|callee| self.dispatch.of_any_class(callee)).copied().collect()
            }
            (INVOKEINTERFACE, Ok(callee)) => self.dispatch.of_any_class(callee).to_vec(),
            (INVOKEVIRTUAL, Ok(callee)) => {
                let mut callees = self.dispatch.of_named_class(callee, self.classes);
                callees.extend(self.resolve(callee));
                callees.sort_unstable();
                callees.dedup();
                callees
            }
            (_, Ok(callee)) => Vec::from_iter(self.resolve(callee)),
            (_, Err(_)) => Vec::new(),
        }
    }

    /// The method that the named class declares or inherits.
    fn resolve(&self, callee: MemberRef) -> Option<Node> {
        let mut ancestry = self.classes.ancestry(callee.owner).into_iter();
        ancestry.find_map(|owner| self.node(MemberRef { owner: owner.name, ..callee }))
    }

    /// The project's field that an instruction gets or puts.
    pub fn field_of(&self, class: &ClassFile<'a>, instruction: &Instruction) -> Option<Field<'a>> {
        let named = class.pool.member(instruction.constant()?).ok()?;
        self.field(named.owner, named.name)
    }

    pub fn field(&self, class: &[u8], name: &'a [u8]) -> Option<Field<'a>> {
        let mut ancestry = self.classes.ancestry(class).into_iter();
        let declarer = ancestry.find(|class| class.fields.iter().any(|field| field.name == name))?;
        Some(Field { owner: declarer.name, name })
    }

    /// What a piece of work entered, its helpers first.
    pub fn entered(&self, methods: impl Iterator<Item = MethodIndex>, helpers: &[HelperIndex]) -> Vec<Node> {
        let helpers = helpers.iter().filter_map(|&helper| self.of_helper[helper as usize]);
        let mut nodes: Vec<Node> = helpers.chain(methods.filter_map(|method| self.of_method(method))).collect();
        let (mut next, mut unlisted) = (0, FxHashSet::default());
        while let Some(&node) = nodes.get(next) {
            nodes.extend(self.methods[node].unlisted_callees.iter().filter(|&&callee| unlisted.insert(callee)));
            next += 1;
        }
        nodes
    }
}
