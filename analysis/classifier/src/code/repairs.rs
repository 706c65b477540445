//! Labels each edit between two bodies with its one kind of repair.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{Kind, Node, fingerprint};

use super::align::{Step, align};
use super::assertion::{Assertion, chain};
use super::body::Body;
use super::calls::Calls;
use super::likeness::{key, line_up, name_locals};
use super::quote;
use super::sameness::Sameness;
use crate::result::ExpectedValue;
use crate::words::Repair::{self, *};

/// The labels of something that is only in the old body, or only in the new.
struct OneSided {
    call: Repair,
    assertion: Repair,
    parameter: Repair,
}

const DELETED: OneSided = OneSided { call: CallDeleted, assertion: AssertionDeleted, parameter: ParameterDeleted };
const ADDED: OneSided = OneSided { call: CallAdded, assertion: AssertionAdded, parameter: ParameterAdded };

/// The edits between two bodies, in no order, and with a kind once for each such edit.
#[derive(Default)]
pub(super) struct Found {
    /// Those to calls, assertions and control.
    pub structure: Vec<Repair>,
    /// Those that put one value in place of another.
    pub values: Vec<Repair>,
    /// The changed values that assertions expect, also through a local.
    pub expected_values: Vec<ExpectedValue>,
}

struct Differ<'b> {
    same: Sameness<'b>,
    old: &'b Body,
    new: &'b Body,
    /// The locals that an assertion of the new body takes as its expected value.
    expected_locals: FxHashSet<&'b str>,
    found: Found,
}

pub(super) fn between(mut old: Body, mut new: Body) -> Found {
    name_locals(&mut old.tree);
    name_locals(&mut new.tree);
    let same = Sameness { old_calls: &old.calls, new_calls: &new.calls, locals: FxHashMap::default() };
    let mut differ =
        Differ { same, old: &old, new: &new, expected_locals: expected_locals(&new), found: Found::default() };
    differ.block(&old.tree, &new.tree);
    differ.found
}

fn expected_locals(body: &Body) -> FxHashSet<&str> {
    let statements = body.tree.descendants().filter(|node| node.kind == Kind::Block).flat_map(|block| &block.children);
    let assertions = statements.filter_map(|statement| Assertion::of(statement, &body.calls));
    let values = assertions.flat_map(|assertion| assertion.expected(&body.calls));
    values.filter(|value| value.kind == Kind::Local).map(|local| local.label.as_str()).collect()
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

/// A key for each call of a chain. With `is_other_class`, the first equals no key of the other chain.
fn link_keys(links: &[&Node], is_other_class: bool) -> Vec<u64> {
    let mut keys = Vec::new();
    for link in links {
        let arguments: Vec<_> = link.arguments().iter().map(key).collect();
        keys.push(fingerprint(&(&link.label, arguments, is_other_class && keys.is_empty())));
    }
    keys
}

impl<'b> Differ<'b> {
    fn block(&mut self, old: &'b Node, new: &'b Node) {
        for step in line_up(&old.children, &new.children, |old, new| self.affinity(old, new)) {
            match step {
                Step::Both(from, to) => self.statement(&old.children[from], &new.children[to]),
                Step::Deleted(from) => self.one_sided(&old.children[from], self.same.old_calls, &DELETED),
                Step::Added(to) => self.one_sided(&new.children[to], self.same.new_calls, &ADDED),
                Step::Moved => self.found.structure.push(DataOrControlFlow),
            }
        }
    }

    /// An assertion meets only an assertion, and control only control. The small figures break ties.
    fn affinity(&self, old: &Node, new: &Node) -> Option<f32> {
        match (Assertion::of(value(old), self.same.old_calls), Assertion::of(value(new), self.same.new_calls)) {
            (Some(old), Some(new)) => {
                let is_stated = |assertion: &Assertion| assertion.implied().is_some() || assertion.is_fluent();
                let is_restated = is_stated(&old) && is_stated(&new) && self.same.expects_alike(&old, &new);
                // `assertEquals(a, b)` and `assertThat(b).isEqualTo(a)` share no name.
                let is_restyled = old.is_fluent() != new.is_fluent();
                Some(
                    0.05 * f32::from(is_restated || self.same.has_one_subject(&old, &new))
                        + 0.01 * f32::from(is_restyled),
                )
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
            self.found.structure.push(DataOrControlFlow);
        }
        if old.kind == Kind::Control && old.label != new.label {
            self.found.structure.push(DataOrControlFlow);
        } else {
            self.expression(value(old), value(new), DataOrControlFlow);
        }
        if keeps(old) && keeps(new) {
            let (before, after) = (value(old), value(new));
            if self.expected_locals.contains(new.label.as_str()) && !self.same.equal(before, after) {
                self.note_expected(quote::value(before, self.old), quote::value(after, self.new), after);
            }
            self.same.locals.insert(&old.label, &new.label);
        }
    }

    /// A statement that only one body has.
    fn one_sided(&mut self, node: &Node, calls: &Calls, labels: &OneSided) {
        if Assertion::of(value(node), calls).is_some() {
            return self.found.structure.push(labels.assertion);
        }
        let is_call = value(node).kind != Kind::Control && node.descendants().any(|inner| inner.kind == Kind::Call);
        self.found.structure.push(if is_call { labels.call } else { DataOrControlFlow });
        if node.descendants().any(|inner| calls.asserts(inner)) {
            self.found.structure.push(labels.assertion);
        }
    }

    /// `otherwise` is the label of a changed value at this place.
    fn expression(&mut self, old: &'b Node, new: &'b Node, otherwise: Repair) {
        if old.kind == Kind::Block && new.kind == Kind::Block {
            return self.block(old, new);
        }
        let is_call = |node: &Node| node.kind == Kind::Call;
        match (Assertion::of(old, self.same.old_calls), Assertion::of(new, self.same.new_calls)) {
            (Some(old), Some(new)) => self.assertion(&old, &new),
            _ if self.same.equal(old, new) => {}
            (None, None) if is_call(old) && is_call(new) => self.chains(old, new, otherwise),
            (None, None) if self.same.same_word(old, new) && old.children.len() == new.children.len() => {
                for (old, new) in old.children.iter().zip(&new.children) {
                    self.expression(old, new, otherwise);
                }
            }
            _ if otherwise == ParameterModified => self.found.values.push(otherwise),
            _ => self.replaced(old, new),
        }
    }

    /// One value in place of another: a change of calls if their callees differ, and else of data.
    fn replaced(&mut self, old: &Node, new: &Node) {
        let callees = |node: &Node| -> FxHashSet<String> {
            node.descendants().filter(|inner| inner.kind == Kind::Call).map(|call| call.label.clone()).collect()
        };
        let (before, after) = (callees(old), callees(new));
        if before == after {
            self.found.values.push(DataOrControlFlow);
        }
        if !before.is_subset(&after) {
            self.found.structure.push(CallDeleted);
        }
        if !after.is_subset(&before) {
            self.found.structure.push(CallAdded);
        }
    }

    /// Compares two chains of calls, link by link.
    fn chains(&mut self, old: &'b Node, new: &'b Node, otherwise: Repair) {
        let ((old_base, old_links), (new_base, new_links)) = (chain(old), chain(new));
        let is_other_class =
            old_base.kind == Kind::Type && new_base.kind == Kind::Type && !self.same.equal(old_base, new_base);
        let is_same_callee = |from: usize, to: usize| {
            old_links[from].label == new_links[to].label && !(is_other_class && from == 0 && to == 0)
        };
        let (old_keys, new_keys) = (link_keys(&old_links, false), link_keys(&new_links, is_other_class));
        let steps = align(&old_keys, &new_keys, |from, to| is_same_callee(from, to).into());
        if steps.contains(&Step::Both(0, 0)) {
            self.expression(old_base, new_base, otherwise);
        }
        for step in steps {
            match step {
                Step::Both(from, to) if self.same.old_calls.asserts(old_links[from]) => {
                    let (old, new) = (old_links[from], new_links[to]);
                    if !self.same.all_equal(old.arguments(), new.arguments()) {
                        self.found.values.push(ExpectedValueModified);
                        let quoted = |link: &Node, body| {
                            Vec::from_iter(link.arguments().iter().map(|it| quote::value(it, body))).join(", ")
                        };
                        let place = new.arguments().first().unwrap_or(new);
                        self.note_expected(quoted(old, self.old), quoted(new, self.new), place);
                    }
                }
                Step::Both(from, to) => self.arguments(old_links[from].arguments(), new_links[to].arguments()),
                Step::Deleted(from) => self.link(old_links[from], self.same.old_calls, &DELETED),
                Step::Added(to) => self.link(new_links[to], self.same.new_calls, &ADDED),
                Step::Moved => self.found.structure.push(DataOrControlFlow),
            }
        }
    }

    /// A link that only one chain has.
    fn link(&mut self, link: &Node, calls: &Calls, labels: &OneSided) {
        self.found.structure.push(if calls.asserts(link) { labels.assertion } else { labels.call });
    }

    fn arguments(&mut self, old: &'b [Node], new: &'b [Node]) {
        if old.len() == new.len() {
            for (old, new) in old.iter().zip(new) {
                self.expression(old, new, ParameterModified);
            }
            return;
        }
        let affinity = |old: &Node, new: &Node| Some(if self.same.equal(old, new) { 2.0 } else { 0.01 });
        let labels = if old.len() < new.len() { ADDED } else { DELETED };
        for step in line_up(old, new, affinity) {
            match step {
                Step::Both(from, to) => self.expression(&old[from], &new[to], ParameterModified),
                Step::Deleted(_) => self.found.structure.push(DELETED.parameter),
                Step::Added(_) => self.found.structure.push(ADDED.parameter),
                Step::Moved => self.found.structure.push(ParameterModified),
            }
        }
        self.found.structure.push(labels.parameter);
    }

    fn assertion(&mut self, old: &Assertion, new: &Assertion) {
        if self.same.equal(old.whole, new.whole) {
            return;
        }
        if self.same.expects_alike(old, new) {
            return self.found.structure.push(AssertionModified);
        }
        self.found.values.push(ExpectedValueModified);
        let (mut before, mut after) = (quote::expectation(old, self.old), quote::expectation(new, self.new));
        if before == after {
            (before, after) = (quote::value(old.whole, self.old), quote::value(new.whole, self.new));
        }
        self.note_expected(before, after, new.whole);
    }

    fn note_expected(&mut self, old: String, new: String, place: &Node) {
        self.found.expected_values.push(ExpectedValue { old, new, line: quote::line(place, self.new) });
    }
}
