//! Follows values through one method, to see what it stores in static fields and in the objects that those lead to.

use rustc_hash::FxHashMap;
use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Code, Instruction, Member, MemberRef, access, descriptor};

use super::graph::{Graph, Node};
use super::library::{self, Effect};
use super::summary::{Argument, Assignment, Author, Origins, Source, Sources, Summary, sources_of};

pub(super) struct Flow<'f, 'c, 'a> {
    graph: &'f Graph<'c, 'a>,
    /// What is known of the other methods so far, by node.
    others: &'f [Summary<'a>],
    class: &'f ClassFile<'a>,
    /// The slot after `this`, if there is one.
    first_argument: usize,
    /// The position of the instruction that is being followed.
    at: u32,
    /// One entry per slot. A local has all the origins that it has anywhere in the method.
    stack: Vec<Origins<'a>>,
    locals: Vec<Origins<'a>>,
    /// By the instruction that gave an object: what has been stored into it.
    contents: FxHashMap<u32, Sources<'a>>,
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
                *local = Origins::parameter(slot);
            }
            slot += descriptor::slots(parameter) as usize;
        }
        let first_argument = usize::from(receiver.is_some());
        let mut flow = Self {
            graph,
            others,
            class,
            first_argument,
            at: 0,
            stack: Vec::new(),
            locals,
            contents: FxHashMap::default(),
            summary: Summary::default(),
        };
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
            self.at = at;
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
        for value in &mut taken {
            value.sources.extend(value.locals.iter().filter_map(|object| self.contents.get(object)).flatten());
        }
        if !instruction.targets().is_empty() {
            self.summary.deciders.extend(sources_of(&taken).into_iter().filter_map(Source::callee));
        }
        let local = instruction.local().and_then(|slot| self.locals.get_mut(usize::from(slot)));
        let result = match instruction.op {
            DUP..=DUP2_X2 => {
                let copied = if instruction.op < DUP2 { 1 } else { 2 };
                return self.stack.extend([&taken[taken.len() - copied..], &taken].concat());
            }
            SWAP => return self.stack.extend(taken.into_iter().rev()),
            ILOAD..=ALOAD => local.cloned().unwrap_or_default(),
            ISTORE..=ASTORE => return local.into_iter().for_each(|local| local.add(&taken[0])),
            AALOAD | CHECKCAST => taken[0].clone(),
            GETFIELD => self.instance_field(instruction, &taken[0]),
            GETSTATIC => self.static_field(instruction),
            PUTSTATIC => return self.store(&self.static_field(instruction), Author::Itself, &sources_of(&taken)),
            PUTFIELD => {
                let field = self.instance_field(instruction, &taken[0]);
                return self.store(&field, Author::Itself, &sources_of(&taken[1..]));
            }
            IASTORE..=SASTORE => return self.store(&taken[0], Author::Itself, &sources_of(&taken[2..])),
            IRETURN..=ARETURN => return self.summary.result.add(&taken[0]),
            NEW | NEWARRAY | ANEWARRAY | MULTIANEWARRAY => Origins::made_from(&taken).given_by(self.at),
            _ if instruction.is_call() => self.call(instruction, &taken).given_by(self.at),
            _ => Origins::made_from(&taken),
        };
        self.stack.extend(std::iter::repeat_n(result, pushes as usize));
    }

    fn static_field(&self, instruction: &Instruction) -> Origins<'a> {
        let field = self.graph.field_of(self.class, instruction);
        Origins {
            fields: field.into_iter().filter(|field| !self.graph.is_always_empty(field)).collect(),
            ..Origins::default()
        }
    }

    fn instance_field(&self, instruction: &Instruction, object: &Origins<'a>) -> Origins<'a> {
        // Nobody that we can see writes a library's field, so its value counts as part of the object.
        let Some(member) = self.graph.field_of(self.class, instruction) else { return object.clone() };
        let mut value = self.part_of(object);
        value.members.insert(member);
        value.sources.insert(Source::Member(member));
        value
    }

    /// A part is made by those who write its field, and not by all who handed its object on.
    fn part_of(&self, object: &Origins<'a>) -> Origins<'a> {
        let mut part = Origins::default();
        part.add_holders(object);
        if object.parameters.range(self.first_argument..).next().is_some() {
            part.sources.insert(Source::Pick);
        }
        part
    }

    fn fill_local(&mut self, target: &Origins<'a>, sources: &Sources<'a>) {
        for &object in &target.locals {
            self.contents.entry(object).or_default().extend(sources);
        }
    }

    fn store(&mut self, target: &Origins<'a>, author: Author, sources: &Sources<'a>) {
        self.fill_local(target, sources);
        for &field in &target.fields {
            self.summary.stores.entry(field).or_default().add(self.at, author, sources);
            self.summary.assignments.insert(Assignment { at: self.at, field });
        }
        for &member in &target.members {
            self.summary.writes.entry(member).or_default().add(self.at, author, sources);
        }
        for &slot in &target.parameters {
            self.summary.changes.entry(slot).or_default().extend(sources);
        }
    }

    /// Gives the result's origins.
    fn call(&mut self, call: &Instruction, arguments: &[Origins<'a>]) -> Origins<'a> {
        let Some(callee) = call.constant().and_then(|constant| self.class.pool.member(constant).ok()) else {
            return Origins::made_from(arguments);
        };
        if callee.name == b"<init>"
            && let Some(built) = self.stack.last_mut()
        {
            built.sources.extend(sources_of(arguments));
        }
        let is_projects = self.graph.classes.class(callee.owner).is_some();
        let targets = if is_projects { self.graph.callees(self.class, call) } else { Vec::new() };
        // A class of the project may inherit the method from a library.
        let mut result =
            if targets.is_empty() { self.library_call(call.op, callee, arguments) } else { Origins::default() };
        for target in targets {
            self.note_arguments(target, arguments);
            self.follow_changes(target, arguments);
            result.add(&self.result_of(target, arguments));
        }
        if library::is_scratch(descriptor::return_type(callee.descriptor)) {
            return Origins { locals: result.locals, sources: result.sources, ..Origins::default() };
        }
        result
    }

    fn note_arguments(&mut self, callee: Node, arguments: &[Origins<'a>]) {
        for (slot, argument) in arguments.iter().enumerate().filter(|(_, it)| !it.sources.is_empty()) {
            self.summary.passes.entry(Argument { callee, slot }).or_default().extend(&argument.sources);
        }
    }

    fn follow_changes(&mut self, callee: Node, arguments: &[Origins<'a>]) {
        for (&slot, stored) in &self.others[callee].changes {
            let Some(changed) = arguments.get(slot) else { continue };
            let (mut author, mut sources) = (Author::Callee(callee), Sources::from([Source::Change { callee, slot }]));
            for &source in stored.iter().filter(|&&it| it.is_the_callers() && it != Source::Parameter(slot)) {
                author = Author::Itself;
                sources.extend(given_for(source, arguments));
            }
            self.store(changed, author, &sources);
        }
    }

    fn result_of(&self, callee: Node, arguments: &[Origins<'a>]) -> Origins<'a> {
        let returned = &self.others[callee].result;
        let (fields, members) = (returned.fields.clone(), returned.members.clone());
        let mut result = Origins { fields, members, sources: [Source::Result(callee)].into(), ..Origins::default() };
        for whole in returned.parameters.iter().filter_map(|&slot| arguments.get(slot)) {
            result.add(&self.part_of(whole));
        }
        for &source in &returned.sources {
            result.sources.extend(given_for(source, arguments));
        }
        result
    }

    fn library_call(&mut self, op: u8, callee: MemberRef, arguments: &[Origins<'a>]) -> Origins<'a> {
        let mut result = Origins::made_from(arguments);
        let [first, ..] = arguments else { return result };
        match library::effect(op, callee) {
            Effect::Builds => {
                self.fill_local(first, &result.sources);
                result.locals.extend(&first.locals);
                return result;
            }
            Effect::None => return result,
            Effect::Reads => {}
            Effect::Stores(position) => {
                let target = arguments.get(position).unwrap_or(first);
                let mut sources = sources_of(&arguments[(arguments.len() - 1).max(1)..]);
                // What comes out of an object and goes back in brings it nothing new.
                sources.retain(|source| !matches!(source, Source::Member(it) if target.members.contains(it)));
                self.store(target, Author::Itself, &sources);
            }
            Effect::Pools => {
                self.fill_local(first, &result.sources);
                let shared = Origins { locals: Default::default(), ..first.clone() };
                self.store(&shared, Author::Itself, &[Source::Pick].into());
            }
            Effect::Unknown => {
                self.fill_local(first, &result.sources);
                for &field in &first.fields {
                    self.summary.assignments.insert(Assignment { at: self.at, field });
                    let authors = &mut self.summary.stores.entry(field).or_default().authors;
                    authors.insert(Author::Callback);
                    if arguments.len() > 1 {
                        authors.insert(Author::Itself);
                    }
                }
            }
        }
        result.add_holders(first);
        result
    }
}

/// What a callee's source is at a call with these arguments, if it is a parameter.
fn given_for<'a>(source: Source, arguments: &[Origins<'a>]) -> Sources<'a> {
    match source {
        Source::Parameter(slot) => arguments.get(slot).map(|it| it.sources.clone()).unwrap_or_default(),
        _ => Sources::new(),
    }
}
