//! Marks the recorded methods that depend on something that changed, whether or not their own code did.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use suitescope_classfile::binary_name;

use crate::code::{Changes, Names, Redeclared, holders};
use crate::reason::Touch;
use suitescope_bytecode::state::{Field, Graph, Node};

pub(super) struct Touched<'g, 'c, 'a> {
    graph: &'g Graph<'c, 'a>,
    /// By node: what entering the method means.
    touches: Vec<Option<Arc<Touch>>>,
    /// How many are marked.
    pub count: usize,
    fields: FxHashSet<Field<'a>>,
    /// By node. Most edits never ask.
    names: OnceCell<Vec<Names>>,
}

impl<'g, 'c, 'a> Touched<'g, 'c, 'a> {
    pub fn of(graph: &'g Graph<'c, 'a>, changes: &Changes<'a>) -> Self {
        let touches = vec![None; graph.methods.len()];
        let mut touched = Self { graph, touches, count: 0, fields: FxHashSet::default(), names: OnceCell::new() };
        for (&method, touch) in &changes.methods {
            // An accessor that was only part of a changed method says nothing of its other users.
            touched.mark(graph.node(method).filter(|&node| graph.methods[node].is_listed), touch);
        }
        for &(class, name) in &changes.fields {
            if let Some(field) = graph.field(class, name) {
                touched.mark(touched.readers(field), &Arc::new(Touch::ReadChangedField { field: field.id() }));
            }
        }
        for (&class, &extent) in &changes.redeclared {
            let mut reflecting = touched.reflecting_on(class, extent);
            reflecting.extend((0..).zip(touched.names()).filter(|(_, it)| it.reflects_on_any).map(|(node, _)| node));
            touched.mark(reflecting, &Arc::new(Touch::Named { class: binary_name(class) }));
        }
        touched
    }

    pub fn get(&self, node: Node) -> Option<&Arc<Touch>> {
        self.touches[node].as_ref()
    }

    pub fn refilled(&self) -> &FxHashSet<Field<'a>> {
        &self.fields
    }

    /// The field may now hold something else.
    pub fn refill(&mut self, field: Field<'a>, cause: &Arc<Touch>) {
        if self.fields.insert(field) {
            self.mark(
                self.readers(field),
                &Arc::new(Touch::ReadField { field: field.id(), filled_by: cause.origin() }),
            );
        }
    }

    /// The class's initialiser may now leave other values, or fail, which would stop every use of the class.
    pub fn reinitialise(&mut self, class: &'a [u8], cause: &Arc<Touch>) {
        let graph = self.graph;
        let is_heir = |name| graph.classes.ancestry(name).iter().any(|ancestor| ancestor.name == class);
        let heirs: FxHashSet<_> = graph.classes.classes().map(|it| it.name).filter(|name| is_heir(name)).collect();
        let mut users: Vec<Node> =
            (0..graph.methods.len()).filter(|&node| heirs.contains(graph.methods[node].class.name)).collect();
        users
            .extend(graph.readers.iter().filter(|(field, _)| heirs.contains(field.owner)).flat_map(|(_, nodes)| nodes));
        // A library makes an enum's constants out of nothing but its class.
        let is_enum = graph.classes.class(class).is_some_and(|it| it.superclass == Some(b"java/lang/Enum"));
        users.extend(self.reflecting_on(class, if is_enum { Redeclared::State } else { Redeclared::Inside }));
        self.mark(users, &Arc::new(Touch::Used { class: binary_name(class), initialised_by: cause.origin() }));
    }

    fn readers(&self, field: Field<'a>) -> Vec<Node> {
        self.graph.readers.get(&field).cloned().unwrap_or_default()
    }

    fn names(&self) -> &[Names] {
        self.names
            .get_or_init(|| self.graph.methods.iter().map(|it| Names::of(it.class, it.member, &it.code)).collect())
    }

    fn reflecting_on(&self, class: &'a [u8], extent: Redeclared) -> Vec<Node> {
        let wholes = match extent {
            Redeclared::Inside => FxHashSet::from_iter([class]),
            Redeclared::Properties | Redeclared::State => holders(self.graph.classes, class),
        };
        let reflects = |names: &Names| {
            let has_any = |named: &FxHashSet<Vec<u8>>| named.iter().any(|name| wholes.contains(&name[..]));
            match extent {
                Redeclared::Inside => has_any(&names.literals),
                Redeclared::Properties => has_any(&names.literals) || names.casts.contains(class),
                Redeclared::State => has_any(&names.literals) || has_any(&names.casts),
            }
        };
        (0..).zip(self.names()).filter(|(_, names)| reflects(names)).map(|(node, _)| node).collect()
    }

    fn mark(&mut self, nodes: impl IntoIterator<Item = Node>, touch: &Arc<Touch>) {
        for node in nodes {
            if self.touches[node].is_none() {
                self.touches[node] = Some(Arc::clone(touch));
                self.count += 1;
            }
        }
    }
}
