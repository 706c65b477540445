//! What one method does that outlasts it, and where its values come from.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::{Field, Node};

/// What a value was worked out from, beyond its method's own code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Source<'a> {
    /// The parameter in this slot.
    Parameter(usize),
    /// An instance field, of whichever object.
    Member(Field<'a>),
    /// The caller's pick of the object whose instance field it is.
    Pick,
    /// What this callee returns.
    Result(Node),
    /// What a callee stores into the object that it gets in this slot.
    Change { callee: Node, slot: usize },
}

impl Source<'_> {
    pub fn callee(self) -> Option<Node> {
        match self {
            Self::Result(callee) | Self::Change { callee, .. } => Some(callee),
            _ => None,
        }
    }

    /// Such a source means something else at each call.
    pub fn is_the_callers(self) -> bool {
        matches!(self, Self::Parameter(_) | Self::Pick)
    }
}

pub(super) type Sources<'a> = BTreeSet<Source<'a>>;

/// What is known of a value.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Origins<'a> {
    /// It is in one of these static fields, or is reached from there.
    pub fields: BTreeSet<Field<'a>>,
    /// Likewise for instance fields.
    pub members: BTreeSet<Field<'a>>,
    /// Likewise for parameters, by their slots.
    pub parameters: BTreeSet<usize>,
    /// And for the objects that the method made or got from a call, by the positions of those instructions.
    pub locals: BTreeSet<u32>,
    pub sources: Sources<'a>,
}

impl<'a> Origins<'a> {
    pub fn parameter(slot: usize) -> Self {
        Self { parameters: [slot].into(), sources: [Source::Parameter(slot)].into(), ..Self::default() }
    }

    /// A value that is worked out from these, and is no part of them.
    pub fn made_from(values: &[Self]) -> Self {
        Self { sources: sources_of(values), ..Self::default() }
    }

    pub fn given_by(mut self, instruction: u32) -> Self {
        self.locals.insert(instruction);
        self
    }

    pub fn add(&mut self, other: &Self) {
        self.add_holders(other);
        self.sources.extend(&other.sources);
    }

    /// It is reached from wherever `other` is.
    pub fn add_holders(&mut self, other: &Self) {
        self.fields.extend(&other.fields);
        self.members.extend(&other.members);
        self.parameters.extend(&other.parameters);
        self.locals.extend(&other.locals);
    }
}

pub(super) fn sources_of<'a>(values: &[Origins<'a>]) -> Sources<'a> {
    values.iter().flat_map(|value| &value.sources).copied().collect()
}

/// Whose code decides what is stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Author {
    /// The method's own, with all that it calls.
    Itself,
    /// This method's, which changes the object that it is given.
    Callee(Node),
    /// A callback that the field's class made in its initialiser, such as a cache's loader.
    Callback,
}

/// All that one method stores into one field, or into the objects that the field leads to.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Store<'a> {
    pub authors: BTreeSet<Author>,
    pub sources: Sources<'a>,
    /// The instructions that store values from those sources.
    pub positions: BTreeSet<u32>,
}

impl<'a> Store<'a> {
    pub fn add(&mut self, at: u32, author: Author, sources: &Sources<'a>) {
        self.positions.insert(at);
        self.authors.insert(author);
        self.sources.extend(sources);
    }
}

/// An instruction that stores into a static field, or into an object that the field leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Assignment<'a> {
    /// Its position in its method.
    pub at: u32,
    pub field: Field<'a>,
}

/// One parameter of one callee.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Argument {
    pub callee: Node,
    pub slot: usize,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Summary<'a> {
    /// By static field.
    pub stores: BTreeMap<Field<'a>, Store<'a>>,
    pub assignments: BTreeSet<Assignment<'a>>,
    /// By instance field.
    pub writes: BTreeMap<Field<'a>, Store<'a>>,
    /// What it stores into the objects that it is given, by their slots.
    pub changes: BTreeMap<usize, Sources<'a>>,
    pub passes: BTreeMap<Argument, Sources<'a>>,
    pub result: Origins<'a>,
    /// The callees whose results it branches on.
    pub deciders: BTreeSet<Node>,
}

impl Summary<'_> {
    /// Whether the method's callers would be summarised the same with either.
    pub fn looks_the_same_from_outside(&self, other: &Self) -> bool {
        self.changes == other.changes && self.result == other.result
    }
}
