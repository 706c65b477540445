//! Labels each edit between two bodies with its one kind of repair.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{Kind, Node, fingerprint};

use super::Body;
use super::align::{Step, align};
use super::assertion::{Assertion, chain};
use super::calls::Calls;
use crate::Repair::{self, *};

/// The labels of something that is only in the old body, or only in the new.
struct OneSided {
    call: Repair,
    assertion: Repair,
    parameter: Repair,
}

const DELETED: OneSided = OneSided { call: CallDeleted, assertion: AssertionDeleted, parameter: ParameterDeleted };
const ADDED: OneSided = OneSided { call: CallAdded, assertion: AssertionAdded, parameter: ParameterAdded };

struct Differ<'b> {
    old_calls: &'b Calls,
    new_calls: &'b Calls,
    /// Each old local with the new one that a matching statement sets.
    locals: FxHashMap<&'b str, &'b str>,
    found: Vec<Repair>,
}

pub(super) fn between(mut old: Body, mut new: Body) -> Vec<Repair> {
    for body in [&mut old, &mut new] {
        name_locals(&mut body.tree, &mut FxHashMap::default(), &mut FxHashMap::default());
    }
    let mut differ = Differ { old_calls: &old.calls, new_calls: &new.calls, locals: Default::default(), found: vec![] };
    differ.block(&old.tree, &new.tree);
    differ.found
}

/// Gives each use of a local, as its detail, a name that comes from the value that it was set to.
fn name_locals(node: &mut Node, names: &mut FxHashMap<String, String>, seen: &mut FxHashMap<u64, u32>) {
    // An anonymous class's constructor also receives what the class captures.
    if node.kind == Kind::Call && node.children.last().is_some_and(|last| last.label == "class") {
        let arguments = node.children.split_off(1).into_iter();
        node.children.extend(arguments.filter(|argument| !matches!(argument.kind, Kind::Local | Kind::Type)));
    }
    node.children.iter_mut().for_each(|child| name_locals(child, names, seen));
    let mut name_after = |value: u64| format!("{value}.{}", seen.entry(value).and_modify(|n| *n += 1).or_default());
    match node.kind {
        Kind::Store => drop(names.insert(node.label.clone(), name_after(key(node)))),
        Kind::Local => node.detail = names.entry(node.label.clone()).or_insert_with(|| name_after(0)).clone(),
        _ => {}
    }
}

/// What a reader sees of one node. A class does not count, as source may leave it out.
fn word(node: &Node) -> u64 {
    match node.kind {
        Kind::Local => fingerprint(&node.detail),
        Kind::Store | Kind::Type => fingerprint(&node.kind),
        _ => fingerprint(&(node.kind, &node.label)),
    }
}

fn key(node: &Node) -> u64 {
    let created = |node: &Node| node.receiver().filter(|_| node.label == "new").map(|class| fingerprint(&class.label));
    node.descendants().fold(0, |sum, node| fingerprint(&(sum, word(node), created(node), node.children.len())))
}

/// What a statement or an argument is recognised by.
struct Features {
    key: u64,
    names: FxHashSet<u64>,
    locals: FxHashSet<u64>,
}

impl Features {
    fn of(node: &Node) -> Self {
        let is_name = |node: &&Node| !matches!(node.kind, Kind::Local | Kind::Store) && !node.label.is_empty();
        let names = node.descendants().filter(is_name).map(|node| fingerprint(&node.label)).collect();
        Self { key: key(node), names, locals: node.descendants().filter(|n| n.kind == Kind::Local).map(word).collect() }
    }

    /// From 0, where no name or value is shared, to a little over 1.
    fn likeness(&self, other: &Self) -> f32 {
        let share = |a: &FxHashSet<u64>, b: &FxHashSet<u64>| {
            2.0 * a.intersection(b).count() as f32 / (a.len() + b.len()).max(1) as f32
        };
        let names = share(&self.names, &other.names);
        if names > 0.0 { names + 0.1 * share(&self.locals, &other.locals) } else { 0.0 }
    }
}

/// Lines up two lists. `affinity` gives what two items' likeness starts from, or `None` if they must not meet.
fn line_up(old: &[Node], new: &[Node], affinity: impl Fn(&Node, &Node) -> Option<f32>) -> Vec<Step> {
    let [from, to] = [old, new].map(|nodes| nodes.iter().map(Features::of).collect::<Vec<_>>());
    let keys = |features: &[Features]| features.iter().map(|feature| feature.key).collect::<Vec<_>>();
    align(&keys(&from), &keys(&to), |i, j| {
        affinity(&old[i], &new[j]).map_or(0.0, |base| base + from[i].likeness(&to[j]))
    })
}

/// A statement's value, without the local that keeps it or the `return` that passes it on.
fn value(statement: &Node) -> &Node {
    match &statement.children[..] {
        [only] if statement.kind == Kind::Store || statement.label == "return" => only,
        _ => statement,
    }
}

/// The name of a call's method, or of the class that it builds.
fn callee(call: &Node) -> Option<&str> {
    call.receiver().map(|receiver| if call.label == "new" { receiver.label.as_str() } else { call.label.as_str() })
}

impl<'b> Differ<'b> {
    fn block(&mut self, old: &'b Node, new: &'b Node) {
        for step in line_up(&old.children, &new.children, |old, new| self.affinity(old, new)) {
            match step {
                Step::Both(from, to) => self.statement(&old.children[from], &new.children[to]),
                Step::Deleted(from) => self.one_sided(&old.children[from], self.old_calls, &DELETED),
                Step::Added(to) => self.one_sided(&new.children[to], self.new_calls, &ADDED),
                Step::Moved => self.found.push(DataOrControlFlow),
            }
        }
    }

    fn affinity(&self, old: &Node, new: &Node) -> Option<f32> {
        match (Assertion::of(value(old), self.old_calls), Assertion::of(value(new), self.new_calls)) {
            (Some(old), Some(new)) => {
                let is_stated = |assertion: &Assertion| assertion.implied().is_some() || assertion.is_fluent();
                let is_restated = is_stated(&old) && is_stated(&new) && self.expects_alike(&old, &new);
                // `assertEquals(a, b)` and `assertThat(b).isEqualTo(a)` share no name.
                let is_restyled = old.is_fluent() != new.is_fluent();
                Some(0.05 * f32::from(is_restated) + 0.01 * f32::from(is_restyled))
            }
            (None, None) if (old.kind == Kind::Control) == (new.kind == Kind::Control) => {
                // The same callee says more than any shared arguments.
                let calls_alike = callee(value(old)).is_some_and(|name| Some(name) == callee(value(new)));
                Some(f32::from(calls_alike) + if old.kind == new.kind { 0.01 } else { 0.0 })
            }
            _ => None,
        }
    }

    fn statement(&mut self, old: &'b Node, new: &'b Node) {
        let keeps = |statement: &Node| statement.kind == Kind::Store;
        if keeps(old) != keeps(new) {
            self.found.push(DataOrControlFlow);
        }
        if old.kind == Kind::Control && old.label != new.label {
            self.found.push(DataOrControlFlow);
        } else {
            self.expression(value(old), value(new), DataOrControlFlow);
        }
        if keeps(old) && keeps(new) {
            self.locals.insert(&old.label, &new.label);
        }
    }

    fn one_sided(&mut self, node: &Node, calls: &Calls, labels: &OneSided) {
        if Assertion::of(value(node), calls).is_some() {
            return self.found.push(labels.assertion);
        }
        let is_call = value(node).kind != Kind::Control && node.descendants().any(|inner| inner.kind == Kind::Call);
        self.found.push(if is_call { labels.call } else { DataOrControlFlow });
        self.found.extend(node.descendants().any(|inner| calls.asserts(inner)).then_some(labels.assertion));
    }

    /// `otherwise` is the label of a changed value at this place.
    fn expression(&mut self, old: &'b Node, new: &'b Node, otherwise: Repair) {
        if old.kind == Kind::Block && new.kind == Kind::Block {
            return self.block(old, new);
        }
        let is_call = |node: &Node| node.kind == Kind::Call;
        match (Assertion::of(old, self.old_calls), Assertion::of(new, self.new_calls)) {
            (Some(old), Some(new)) => self.assertion(&old, &new),
            _ if self.equal(old, new) => {}
            (None, None) if is_call(old) && is_call(new) => self.chains(old, new, otherwise),
            (None, None) if self.same_word(old, new) && old.children.len() == new.children.len() => {
                old.children.iter().zip(&new.children).for_each(|(old, new)| self.expression(old, new, otherwise));
            }
            _ if otherwise == ParameterModified => self.found.push(otherwise),
            _ => self.replaced(old, new),
        }
    }

    /// One value in place of another: a change of calls if their callees differ, and else of data.
    fn replaced(&mut self, old: &Node, new: &Node) {
        let callees = |node: &Node| -> FxHashSet<String> {
            node.descendants().filter(|inner| inner.kind == Kind::Call).map(|call| call.label.clone()).collect()
        };
        let (before, after) = (callees(old), callees(new));
        self.found.extend((!before.is_subset(&after)).then_some(CallDeleted));
        self.found.extend((!after.is_subset(&before)).then_some(CallAdded));
        self.found.extend((before == after).then_some(DataOrControlFlow));
    }

    fn chains(&mut self, old: &'b Node, new: &'b Node, otherwise: Repair) {
        let ((old_base, old_links), (new_base, new_links)) = (chain(old), chain(new));
        let is_other_class =
            old_base.kind == Kind::Type && new_base.kind == Kind::Type && !self.equal(old_base, new_base);
        let is_same_callee = |from: usize, to: usize| {
            old_links[from].label == new_links[to].label && !(is_other_class && from == 0 && to == 0)
        };
        let keys = |links: &[&Node], salt: bool| -> Vec<u64> {
            let key = |(position, link): (usize, &&Node)| {
                fingerprint(&(&link.label, link.arguments().iter().map(key).collect::<Vec<_>>(), salt && position == 0))
            };
            links.iter().enumerate().map(key).collect()
        };
        let steps =
            align(&keys(&old_links, false), &keys(&new_links, is_other_class), |i, j| is_same_callee(i, j).into());
        if steps.contains(&Step::Both(0, 0)) {
            self.expression(old_base, new_base, otherwise);
        }
        for step in steps {
            match step {
                Step::Both(from, to) if self.old_calls.asserts(old_links[from]) => {
                    let (old, new) = (old_links[from], new_links[to]);
                    self.found
                        .extend((!self.all_equal(old.arguments(), new.arguments())).then_some(ExpectedValueModified));
                }
                Step::Both(from, to) => self.arguments(old_links[from].arguments(), new_links[to].arguments()),
                Step::Deleted(from) => self.link(old_links[from], self.old_calls, &DELETED),
                Step::Added(to) => self.link(new_links[to], self.new_calls, &ADDED),
                Step::Moved => self.found.push(DataOrControlFlow),
            }
        }
    }

    fn link(&mut self, link: &Node, calls: &Calls, labels: &OneSided) {
        self.found.push(if calls.asserts(link) { labels.assertion } else { labels.call });
    }

    fn arguments(&mut self, old: &'b [Node], new: &'b [Node]) {
        if old.len() == new.len() {
            return old.iter().zip(new).for_each(|(old, new)| self.expression(old, new, ParameterModified));
        }
        let affinity = |old: &Node, new: &Node| Some(if self.equal(old, new) { 2.0 } else { 0.01 });
        let labels = if old.len() < new.len() { ADDED } else { DELETED };
        for step in line_up(old, new, affinity) {
            match step {
                Step::Both(from, to) => self.expression(&old[from], &new[to], ParameterModified),
                Step::Deleted(_) => self.found.push(DELETED.parameter),
                Step::Added(_) => self.found.push(ADDED.parameter),
                Step::Moved => self.found.push(ParameterModified),
            }
        }
        self.found.push(labels.parameter);
    }

    fn assertion(&mut self, old: &Assertion, new: &Assertion) {
        if !self.equal(old.whole, new.whole) {
            self.found.push(if self.expects_alike(old, new) { AssertionModified } else { ExpectedValueModified });
        }
    }

    fn expects_alike(&self, old: &Assertion, new: &Assertion) -> bool {
        if let (Some(before), Some(after)) = (old.expected_class(), new.expected_class()) {
            return before == after;
        }
        let (before, after) = (old.expected(self.old_calls), new.expected(self.new_calls));
        let is_implied = |value: &Node, by: &Assertion| {
            let is_nothing = matches!(value.label.as_str(), "0" | "1" | "\"" | "\"\"");
            value.kind == Kind::Literal && by.implied().map_or(by.is_bare() && is_nothing, |it| it == value.label)
        };
        // A value that one states may stand anywhere in the other: `assertTrue(s.contains("x"))`.
        let is_in_new =
            |&value: &&Node| is_implied(value, new) || new.whole.descendants().any(|n| self.equal(value, n));
        let is_in_old =
            |&value: &&Node| is_implied(value, old) || old.whole.descendants().any(|o| self.equal(o, value));
        let is_same_style = old.is_fluent() == new.is_fluent();
        match (&before[..], &after[..]) {
            ([], []) => {
                (old.is_fluent() && new.is_fluent()) || old.implied().zip(new.implied()).is_none_or(|(a, b)| a == b)
            }
            ([], _) if !(is_same_style && old.is_fluent()) => after.iter().all(is_in_old),
            (_, []) if !(is_same_style && old.is_fluent()) => before.iter().all(is_in_new),
            _ if is_same_style => {
                before.len() == after.len() && before.iter().zip(&after).all(|(old, new)| self.equal(old, new))
            }
            // Another library groups values in its own way: `containsExactly(1, 2)` for `asList(1, 2)`.
            _ => after.iter().all(is_in_old) || before.iter().all(is_in_new),
        }
    }

    fn same_word(&self, old: &Node, new: &Node) -> bool {
        old.kind == new.kind
            && match old.kind {
                Kind::Local => {
                    old.detail == new.detail || self.locals.get(old.label.as_str()) == Some(&new.label.as_str())
                }
                Kind::Type => old.label == new.label || old.label.is_empty() || new.label.is_empty(),
                Kind::Store => true,
                _ => old.label == new.label,
            }
    }

    /// Whether a reader sees no edit: casts and types aside, and locals by what they hold.
    fn equal(&self, old: &Node, new: &Node) -> bool {
        self.same_word(old, new) && self.all_equal(&old.children, &new.children)
    }

    fn all_equal(&self, old: &[Node], new: &[Node]) -> bool {
        old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.equal(old, new))
    }
}
