//! Says which static fields a change helped to fill, in one piece of work.

use crate::normal::Normaliser;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Flow;
use super::graph::{Field, Graph, Node, key};
use super::summary::{Argument, Assignment, Author, Source, Sources, Store, Summary};

pub struct Fills<'g, 'c, 'a> {
    graph: &'g Graph<'c, 'a>,
    /// By node.
    summaries: Vec<Summary<'a>>,
    /// By instance field.
    writers: FxHashMap<Field<'a>, Vec<Node>>,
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
                if !summary.looks_the_same_from_outside(&summaries[node]) {
                    stale.extend(&method.callers);
                }
                summaries[node] = summary;
            }
            stale.sort_unstable();
            stale.dedup();
            pending = stale;
        }
        let mut writers = FxHashMap::<Field, Vec<Node>>::default();
        for (node, summary) in summaries.iter().enumerate() {
            for &member in summary.writes.keys() {
                writers.entry(member).or_default().push(node);
            }
        }
        Self { graph, summaries, writers }
    }

    /// Where a method stores.
    pub fn assignments(&self, method: Node) -> impl Iterator<Item = Assignment<'a>> {
        self.summaries[method].assignments.iter().copied()
    }

    /// All that these methods store into.
    pub fn all(&self, entered: &[Node]) -> impl Iterator<Item = Field<'a>> {
        entered.iter().flat_map(|&node| self.summaries[node].stores.keys().copied())
    }

    /// What a method stores into in the new build, which no run has seen yet.
    pub fn of_new_form(&self, new: &Normaliser<'a>, method: suitescope_classfile::MemberRef) -> Vec<Field<'a>> {
        let summarise = || {
            let class = new.class(method.owner)?;
            let member = class.method(method.name, method.descriptor)?;
            Some(Flow::summarise(self.graph, &self.summaries, (class, member), &class.code(member).ok()??))
        };
        let stores = summarise().unwrap_or_default().stores;
        let own = stores.into_iter().filter(|(_, store)| store.authors.contains(&Author::Itself));
        own.map(|(field, _)| field).collect()
    }

    /// The fields whose contents one of the `marked` methods had a say in, each with that method. Those that are `known`
    /// to be filled anew are left out. `has_run` says whether the work came to a method's instruction.
    pub fn helped(
        &self,
        entered: &[Node],
        marked: &[Node],
        known: &FxHashSet<Field>,
        has_run: impl Fn(Node, u32) -> bool,
    ) -> Vec<(Field<'a>, Node)> {
        if self.all(entered).all(|field| known.contains(&field)) {
            return Vec::new();
        }
        let work = Work::new(self.graph, entered, marked);
        let mut filled = Vec::new();
        for &node in entered {
            for (&field, store) in self.summaries[node].stores.iter().filter(|(field, _)| !known.contains(field)) {
                // An author may decide to store where it did not before, but a value counts only if it was stored.
                let mut cause = self.cause_in_authors(&work, node, field, store);
                if cause.is_none() && store.positions.iter().any(|&at| has_run(node, at)) {
                    cause = self.cause_in_sources(&work, node, &store.sources);
                }
                filled.extend(cause.map(|cause| (field, cause)));
            }
        }
        filled
    }

    fn cause_in_authors(&self, work: &Work, storing: Node, field: Field, store: &Store) -> Option<Node> {
        store.authors.iter().find_map(|&author| match author {
            Author::Itself => work.cause_under(storing),
            Author::Callee(callee) => work.cause_under(callee),
            Author::Callback => self.callbacks(field).into_iter().find_map(|it| work.cause_under(it)),
        })
    }

    /// The method's own code, or a callee whose result it branches on.
    fn cause_in_decisions(&self, work: &Work, method: Node) -> Option<Node> {
        if work.cause_under(method) == Some(method) {
            return Some(method);
        }
        self.summaries[method].deciders.iter().find_map(|&callee| work.cause_under(callee))
    }

    /// Among the calls whose results `caller` passes to `callee`.
    fn cause_in_arguments(&self, work: &Work, caller: Node, callee: Node) -> Option<Node> {
        let all = Argument { callee, slot: 0 }..=Argument { callee, slot: usize::MAX };
        let mut passed = self.summaries[caller].passes.range(all).flat_map(|(_, sources)| sources);
        passed.find_map(|source| work.cause_under(source.callee()?))
    }

    /// Follows the stored value back, through calls and instance fields, to the methods that made it.
    fn cause_in_sources(&self, work: &Work, storing: Node, sources: &Sources<'a>) -> Option<Node> {
        let mut trail = Trail::default();
        trail.add(storing, sources);
        while let Some(Lead { method, source }) = trail.pending.pop() {
            if let Some(cause) = source.callee().and_then(|callee| work.cause_under(callee)) {
                return Some(cause);
            }
            match source {
                Source::Parameter(_) | Source::Pick => {
                    for caller in work.entered_of(&self.graph.methods[method].callers) {
                        if let Some(cause) = self.cause_in_decisions(work, caller) {
                            return Some(cause);
                        }
                        if let Source::Parameter(slot) = source {
                            let passed = self.summaries[caller].passes.get(&Argument { callee: method, slot });
                            trail.add(caller, passed.into_iter().flatten());
                        } else if let Some(cause) = self.cause_in_arguments(work, caller, method) {
                            return Some(cause);
                        }
                    }
                }
                Source::Member(member) => {
                    for writer in work.entered_of(self.writers.get(&member).map_or(&[], Vec::as_slice)) {
                        let store = &self.summaries[writer].writes[&member];
                        if let Some(cause) = self.cause_in_decisions(work, writer) {
                            return Some(cause);
                        }
                        trail.add(writer, &store.sources);
                    }
                }
                Source::Result(callee) if work.entered.contains(&callee) => {
                    trail.add_within_call(callee, &self.summaries[callee].result.sources);
                }
                Source::Change { callee, slot } if work.entered.contains(&callee) => {
                    trail.add_within_call(callee, &self.summaries[callee].changes[&slot]);
                }
                Source::Result(_) | Source::Change { .. } => {}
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

/// A source of a value in a method.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Lead<'a> {
    method: Node,
    source: Source<'a>,
}

/// The sources that are still to be followed, each once.
#[derive(Default)]
struct Trail<'a> {
    pending: Vec<Lead<'a>>,
    seen: FxHashSet<Lead<'a>>,
}

impl<'a> Trail<'a> {
    fn add<'s>(&mut self, method: Node, sources: impl IntoIterator<Item = &'s Source<'a>>)
    where
        'a: 's,
    {
        for &source in sources {
            let lead = Lead { method, source };
            if self.seen.insert(lead) {
                self.pending.push(lead);
            }
        }
    }

    /// The call that led here has already answered for its arguments, and the callee's other calls do not count.
    fn add_within_call(&mut self, callee: Node, sources: &Sources<'a>) {
        self.add(callee, sources.iter().filter(|source| !source.is_the_callers()));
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

    fn entered_of(&self, methods: &[Node]) -> impl Iterator<Item = Node> {
        methods.iter().copied().filter(|method| self.entered.contains(method))
    }

    fn cause_under(&self, method: Node) -> Option<Node> {
        self.causes.get(&method).copied()
    }
}
