//! Says which static fields a change helped to fill, in one piece of work.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::Normaliser;

use super::flow::{Author, Flow, Summary};
use super::graph::{Field, Graph, Node};
use crate::code::key;

pub(crate) struct Fills<'g, 'c, 'a> {
    graph: &'g Graph<'c, 'a>,
    /// By node.
    summaries: Vec<Summary<'a>>,
}

impl<'g, 'c, 'a> Fills<'g, 'c, 'a> {
    pub fn of(graph: &'g Graph<'c, 'a>) -> Self {
        let mut summaries = vec![Summary::default(); graph.methods.len()];
        let mut pending: Vec<Node> = (0..summaries.len()).collect();
        // Summaries only grow, so this ends.
        while !pending.is_empty() {
            let mut stale = Vec::new();
            for node in pending {
                let method = &graph.methods[node];
                let summary = Flow::summarise(graph, &summaries, (method.class, method.member), &method.code);
                if summary != summaries[node] {
                    summaries[node] = summary;
                    stale.extend(&method.callers);
                }
            }
            stale.sort_unstable();
            stale.dedup();
            pending = stale;
        }
        Self { graph, summaries }
    }

    /// All that these methods store into.
    pub fn all(&self, entered: &[Node]) -> impl Iterator<Item = Field<'a>> {
        entered.iter().flat_map(|&node| self.summaries[node].stores.iter().map(|&(field, _)| field))
    }

    /// What a method stores into in the new build, which no run has seen yet.
    pub fn of_new_form(&self, new: &Normaliser<'a>, method: suitescope_classfile::MemberRef) -> Vec<Field<'a>> {
        let summarise = || {
            let class = new.class(method.owner)?;
            let member = class.method(method.name, method.descriptor)?;
            Some(Flow::summarise(self.graph, &self.summaries, (class, member), &class.code(member).ok()??))
        };
        let stores = summarise().unwrap_or_default().stores;
        let own = stores.into_iter().filter(|(_, author)| matches!(author, Author::Itself | Author::Callers));
        own.map(|(field, _)| field).collect()
    }

    /// The fields whose contents one of the `marked` methods had a say in, each with that method.
    pub fn helped(&self, entered: &[Node], marked: &[Node]) -> Vec<(Field<'a>, Node)> {
        if self.all(entered).next().is_none() {
            return Vec::new();
        }
        let work = Work::new(self.graph, entered, marked);
        let mut filled = Vec::new();
        for &node in entered {
            for &(field, author) in &self.summaries[node].stores {
                let cause = match author {
                    Author::Itself => work.cause_under(node),
                    Author::Callers => work.cause_under(node).or_else(|| self.cause_in_callers(&work, node)),
                    Author::Callee(callee) => work.cause_under(callee),
                    Author::Callback => self.callbacks(field).into_iter().find_map(|it| work.cause_under(it)),
                };
                filled.extend(cause.map(|cause| (field, cause)));
            }
        }
        filled
    }

    /// Goes up the calls for as long as the stored value is only handed on.
    fn cause_in_callers(&self, work: &Work, storing: Node) -> Option<Node> {
        let (mut pending, mut seen) = (vec![storing], FxHashSet::default());
        while let Some(callee) = pending.pop() {
            for &caller in self.graph.methods[callee].callers.iter().filter(|caller| work.entered.contains(caller)) {
                if let Some(cause) = work.cause_under(caller) {
                    return Some(cause);
                }
                if self.summaries[caller].hands_on_to.contains(&callee) && seen.insert(caller) {
                    pending.push(caller);
                }
            }
        }
        None
    }

    /// All that the initialiser of a field's class makes or names, and may thus have handed to a library.
    fn callbacks(&self, field: Field) -> Vec<Node> {
        let Some(class) = self.graph.classes.class(field.owner) else { return Vec::new() };
        let Some(initialiser) = class.method(b"<clinit>", b"()V") else { return Vec::new() };
        let mut nodes: Vec<Node> = self
            .graph
            .classes
            .parts((class, initialiser))
            .into_iter()
            .filter_map(|it| self.graph.node(key(it)))
            .collect();
        for instruction in class.code(initialiser).ok().flatten().map(|code| code.instructions).unwrap_or_default() {
            let callees = self.graph.callees(class, &instruction);
            for constructor in
                callees.iter().map(|&it| &self.graph.methods[it]).filter(|it| it.member.name == b"<init>")
            {
                let built = constructor.class;
                nodes.extend(built.methods.iter().filter_map(|method| self.graph.node(key((built, method)))));
            }
            nodes.extend(callees);
        }
        nodes
    }
}

/// The calls of one piece of work, as far as they lead to a marked method.
struct Work {
    entered: FxHashSet<Node>,
    /// For each method that is marked or may have called one, that one.
    causes: FxHashMap<Node, Node>,
}

impl Work {
    fn new(graph: &Graph, entered: &[Node], marked: &[Node]) -> Self {
        let entered: FxHashSet<Node> = entered.iter().copied().collect();
        let mut causes: FxHashMap<Node, Node> = marked.iter().map(|&node| (node, node)).collect();
        let mut pending = marked.to_vec();
        while let Some(callee) = pending.pop() {
            for &caller in graph.methods[callee].callers.iter().filter(|caller| entered.contains(caller)) {
                if !causes.contains_key(&caller) {
                    causes.insert(caller, causes[&callee]);
                    pending.push(caller);
                }
            }
        }
        Self { entered, causes }
    }

    fn cause_under(&self, method: Node) -> Option<Node> {
        self.causes.get(&method).copied()
    }
}
