//! Follows values through one method, to see what it stores in static fields and in the objects that those lead to.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Code, Instruction, Member, MemberRef, access, descriptor};

use super::graph::{Field, Graph, Node};
use super::library::{self, Effect};

/// Where a value may come from.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Origins<'a> {
    /// It is in one of these fields, or is reached from there.
    fields: BTreeSet<Field<'a>>,
    /// Likewise for parameters, by their slots.
    parameters: BTreeSet<usize>,
    /// Whether the method's caller chose it.
    is_given: bool,
}

impl Origins<'_> {
    fn add(&mut self, other: &Self) {
        self.fields.extend(&other.fields);
        self.parameters.extend(&other.parameters);
        self.is_given |= other.is_given;
    }

    /// A value that is worked out from these, and is no part of them.
    fn made_from(values: &[Self]) -> Self {
        Self { is_given: values.iter().any(|value| value.is_given), ..Self::default() }
    }
}

/// Whose code decides what is stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Author {
    /// The method's own, with all that it calls.
    Itself,
    /// Its callers' too.
    Callers,
    /// This method's, which changes the object that it is given.
    Callee(Node),
    /// A callback that the field's class made in its initialiser, such as a cache's loader.
    Callback,
}

/// What a method does that outlasts it.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Summary<'a> {
    pub stores: BTreeSet<(Field<'a>, Author)>,
    /// The callees to which it hands on what its caller chose.
    pub hands_on_to: BTreeSet<Node>,
    /// The slots of the parameters that it changes, each with whether it stores what its caller chose.
    changes: BTreeSet<(usize, bool)>,
    result: Origins<'a>,
}

pub(super) struct Flow<'f, 'c, 'a> {
    graph: &'f Graph<'c, 'a>,
    /// What is known of the other methods so far, by node.
    others: &'f [Summary<'a>],
    class: &'f ClassFile<'a>,
    /// One entry per slot. A local has all the origins that it has anywhere in the method.
    stack: Vec<Origins<'a>>,
    locals: Vec<Origins<'a>>,
    summary: Summary<'a>,
}

impl<'f, 'c, 'a> Flow<'f, 'c, 'a> {
    pub fn summarise(
        graph: &'f Graph<'c, 'a>,
        others: &'f [Summary<'a>],
        (class, method): (&'f ClassFile<'a>, &Member),
        code: &Code,
    ) -> Summary<'a> {
        let mut locals = vec![Origins::default(); usize::from(code.max_locals) + 1];
        let receiver = if method.is(access::STATIC) { None } else { Some(&b"L;"[..]) };
        let mut slot = 0;
        for parameter in receiver.into_iter().chain(descriptor::parameters(method.descriptor)) {
            if let Some(local) = locals.get_mut(slot).filter(|_| !library::is_scratch(parameter)) {
                *local = Origins { parameters: [slot].into(), is_given: true, ..Origins::default() };
            }
            slot += descriptor::slots(parameter) as usize;
        }
        let mut flow = Self { graph, others, class, stack: Vec::new(), locals, summary: Summary::default() };
        // A loop can read a local before the instruction that sets it.
        let has_loop = (0..).zip(&code.instructions).any(|(at, it)| it.targets().iter().any(|&target| target <= at));
        for _ in 0..=usize::from(has_loop) {
            flow.pass(code);
        }
        flow.summary
    }

    fn pass(&mut self, code: &Code) {
        let mut jumped = FxHashMap::<u32, Vec<Origins>>::default();
        for (at, instruction) in (0..).zip(&code.instructions) {
            self.join(jumped.remove(&at).unwrap_or_default());
            self.step(instruction);
            for target in instruction.targets() {
                let own = std::mem::replace(&mut self.stack, jumped.remove(&target).unwrap_or_default());
                self.join(own.clone());
                jumped.insert(target, std::mem::replace(&mut self.stack, own));
            }
            if !instruction.falls_through() {
                self.stack.clear();
            }
        }
    }

    fn join(&mut self, other: Vec<Origins<'a>>) {
        self.stack.resize(self.stack.len().max(other.len()), Origins::default());
        for (own, other) in self.stack.iter_mut().zip(&other) {
            own.add(other);
        }
    }

    fn step(&mut self, instruction: &Instruction) {
        let (pops, pushes) = instruction.stack_effect(&self.class.pool).unwrap_or_default();
        // A handler starts with its exception, which no instruction has pushed.
        let mut taken = vec![Origins::default(); (pops as usize).saturating_sub(self.stack.len())];
        taken.extend(self.stack.drain(self.stack.len().saturating_sub(pops as usize)..));
        let local = instruction.local().and_then(|slot| self.locals.get_mut(usize::from(slot)));
        let result = match instruction.op {
            DUP..=DUP2_X2 => {
                let copied = if instruction.op < DUP2 { 1 } else { 2 };
                return self.stack.extend([&taken[taken.len() - copied..], &taken].concat());
            }
            SWAP => return self.stack.extend(taken.into_iter().rev()),
            ILOAD..=ALOAD => local.cloned().unwrap_or_default(),
            ISTORE..=ASTORE => return local.into_iter().for_each(|local| local.add(&taken[0])),
            GETFIELD | AALOAD | CHECKCAST => taken[0].clone(),
            GETSTATIC => self.static_field(instruction),
            PUTSTATIC => return self.store(&self.static_field(instruction), author_of(&taken)),
            PUTFIELD => return self.store(&taken[0], author_of(&taken[1..])),
            IASTORE..=SASTORE => return self.store(&taken[0], author_of(&taken[2..])),
            ARETURN => return self.summary.result.add(&taken[0]),
            _ if instruction.is_call() => self.call(instruction, &taken),
            _ => Origins::made_from(&taken),
        };
        self.stack.extend(std::iter::repeat_n(result, pushes as usize));
    }

    fn static_field(&self, instruction: &Instruction) -> Origins<'a> {
        Origins { fields: BTreeSet::from_iter(self.graph.field_of(self.class, instruction)), ..Origins::default() }
    }

    fn store(&mut self, target: &Origins<'a>, author: Author) {
        self.summary.stores.extend(target.fields.iter().map(|&field| (field, author)));
        self.summary.changes.extend(target.parameters.iter().map(|&slot| (slot, author == Author::Callers)));
    }

    /// Gives the result's origins.
    fn call(&mut self, call: &Instruction, arguments: &[Origins<'a>]) -> Origins<'a> {
        let Some(callee) = call.constant().and_then(|constant| self.class.pool.member(constant).ok()) else {
            return Origins::default();
        };
        let given = Origins::made_from(arguments);
        if callee.name == b"<init>"
            && let Some(built) = self.stack.last_mut()
        {
            built.add(&given);
        }
        let is_projects = self.graph.classes.class(callee.owner).is_some();
        let targets = if is_projects { self.graph.callees(self.class, call) } else { Vec::new() };
        if given.is_given {
            self.summary.hands_on_to.extend(&targets);
        }
        // A class of the project may inherit the method from a library.
        let result = if targets.is_empty() {
            self.library_call(call.op, callee, arguments)
        } else {
            self.project_call(&targets, arguments)
        };
        if library::is_scratch(descriptor::return_type(callee.descriptor)) { Origins::default() } else { result }
    }

    fn project_call(&mut self, targets: &[Node], arguments: &[Origins<'a>]) -> Origins<'a> {
        let mut result = Origins::default();
        for &target in targets {
            let summary = &self.others[target];
            for &(slot, stores_what_it_gets) in &summary.changes {
                let Some(changed) = arguments.get(slot) else { continue };
                let others = [&arguments[..slot], &arguments[slot + 1..]].concat();
                self.store(changed, if stores_what_it_gets { author_of(&others) } else { Author::Callee(target) });
            }
            result.fields.extend(&summary.result.fields);
            for argument in summary.result.parameters.iter().filter_map(|&slot| arguments.get(slot)) {
                result.add(argument);
            }
        }
        result
    }

    fn library_call(&mut self, op: u8, callee: MemberRef, arguments: &[Origins<'a>]) -> Origins<'a> {
        let [first, ..] = arguments else { return Origins::default() };
        match library::effect(op, callee) {
            // A static call may only box or wrap its argument.
            Effect::None if op == INVOKESTATIC => return Origins::made_from(arguments),
            Effect::None => return Origins::default(),
            Effect::Reads => {}
            Effect::Stores(position) => {
                let stored = &arguments[(arguments.len() - 1).max(1)..];
                self.store(arguments.get(position).unwrap_or(first), author_of(stored));
            }
            Effect::Unknown => {
                self.summary.stores.extend(first.fields.iter().map(|&field| (field, Author::Callback)));
                if arguments.len() > 1 {
                    self.summary.stores.extend(first.fields.iter().map(|&field| (field, Author::Itself)));
                }
            }
        }
        first.clone()
    }
}

fn author_of(stored: &[Origins]) -> Author {
    if stored.iter().any(|value| value.is_given) { Author::Callers } else { Author::Itself }
}
