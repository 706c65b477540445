//! Whether a reader would call a part of the old body and a part of the new one the same.

use rustc_hash::FxHashMap;
use suitescope_bytecode::normal::{Kind, Node};

use super::assertion::Assertion;
use super::calls::Calls;
use super::restate::restated;

const BOXES: [&str; 9] = ["Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Short", "String"];

/// What is known of two bodies while they are compared.
pub(super) struct Sameness<'b> {
    pub old_calls: &'b Calls,
    pub new_calls: &'b Calls,
    /// Each old local with the new one that a matching statement sets.
    pub locals: FxHashMap<&'b str, &'b str>,
}

impl Sameness<'_> {
    /// Whether two assertions expect the same values, however they say so.
    pub fn expects_alike(&self, old: &Assertion, new: &Assertion) -> bool {
        if let (Some(before), Some(after)) = (old.expected_class(), new.expected_class()) {
            return before == after;
        }
        let (old_plain, new_plain) = (restated(old, self.old_calls), restated(new, self.new_calls));
        if old_plain.is_none() && new_plain.is_none() {
            return self.states_alike(old, new);
        }
        let (old_plain, new_plain) =
            (old_plain.as_ref().map(Assertion::of_call), new_plain.as_ref().map(Assertion::of_call));
        let (before, after) = (old_plain.as_ref().unwrap_or(old), new_plain.as_ref().unwrap_or(new));
        let both_state_values =
            !before.expected(self.old_calls).is_empty() && !after.expected(self.new_calls).is_empty();
        if both_state_values {
            return before.denies() == after.denies() && self.states_alike(before, after);
        }
        let subjects = before.whole.arguments().first().zip(after.whole.arguments().first());
        let is_same_subject = subjects.is_some_and(|(old, new)| self.equal(old, new));
        // Of another subject, as from `!x.isEmpty()` to `x.size() > 0`, either reading may be the one that was kept.
        self.states_alike(before, after) || (!is_same_subject && self.states_alike(old, new))
    }

    /// Whether what one asserts a condition of is also in the other, as `x` is in `x.isEmpty()` and in `x.size()`.
    pub fn has_one_subject(&self, old: &Assertion, new: &Assertion) -> bool {
        let subject = |assertion, calls| restated(assertion, calls)?.children.pop();
        subject(old, self.old_calls).is_some_and(|it| new.whole.descendants().any(|node| self.equal(&it, node)))
            || subject(new, self.new_calls).is_some_and(|it| old.whole.descendants().any(|node| self.equal(node, &it)))
    }

    /// Whether they spell out or imply the same values.
    fn states_alike(&self, old: &Assertion, new: &Assertion) -> bool {
        let (before, after) = (old.expected(self.old_calls), new.expected(self.new_calls));
        // A value that one states may stand anywhere in the other: `assertTrue(s.contains("x"))`.
        let is_in_new =
            |&value: &&Node| is_implied(value, new) || new.whole.descendants().any(|n| self.same_value(value, n));
        let is_in_old =
            |&value: &&Node| is_implied(value, old) || old.whole.descendants().any(|o| self.same_value(o, value));
        let is_same_style = old.is_fluent() == new.is_fluent();
        let are_fluent = old.is_fluent() && new.is_fluent();
        match (&before[..], &after[..]) {
            ([], []) => are_fluent || old.implied().zip(new.implied()).is_none_or(|(a, b)| a == b),
            ([], _) if !are_fluent => after.iter().all(is_in_old),
            (_, []) if !are_fluent => before.iter().all(is_in_new),
            _ if is_same_style => {
                before.len() == after.len() && before.iter().zip(&after).all(|(old, new)| self.same_value(old, new))
            }
            // Another library groups values in its own way: `containsExactly(1, 2)` for `asList(1, 2)`.
            _ => after.iter().all(is_in_old) || before.iter().all(is_in_new),
        }
    }

    /// As [`Self::equal`], whichever way a box or a list is made.
    fn same_value(&self, old: &Node, new: &Node) -> bool {
        let (old, new) = (unboxed(old), unboxed(new));
        if let (Some(old), Some(new)) = (list_elements(old), list_elements(new)) {
            return old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.same_value(old, new));
        }
        self.equal(old, new) || is_empty_as(old, new) || is_empty_as(new, old)
    }

    /// Whether the nodes themselves read alike, whatever their children.
    pub fn same_word(&self, old: &Node, new: &Node) -> bool {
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
    pub fn equal(&self, old: &Node, new: &Node) -> bool {
        self.same_word(old, new) && self.all_equal(&old.children, &new.children)
    }

    pub fn all_equal(&self, old: &[Node], new: &[Node]) -> bool {
        old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.equal(old, new))
    }
}

/// Whether an assertion's name stands for this value, as `assertTrue` does for `true` and `isEmpty` for 0.
fn is_implied(value: &Node, by: &Assertion) -> bool {
    let is_nothing = matches!(value.label.as_str(), "0" | "1" | "\"" | "\"\"");
    value.kind == Kind::Literal && by.implied().map_or(by.is_bare() && is_nothing, |implied| implied == value.label)
}

/// The `1` of `new Long(1)` and of `Long.valueOf(1)`.
fn unboxed(value: &Node) -> &Node {
    match (value.label.as_str(), value.receiver(), value.arguments()) {
        ("new" | "valueOf", Some(class), [inner]) if BOXES.contains(&class.label.as_str()) => inner,
        _ => value,
    }
}

/// The arguments of one of the JDK's ways to write a list down.
fn list_elements(value: &Node) -> Option<&[Node]> {
    let is_list = match value.label.as_str() {
        "asList" | "singletonList" | "emptyList" => value.kind == Kind::Call,
        "of" => value.receiver()?.label == "List",
        _ => false,
    };
    is_list.then(|| value.arguments())
}

/// Whether the first is the 0 that `isEmpty()` was restated with, and the second is empty. A written 0 has a detail.
fn is_empty_as(zero: &Node, value: &Node) -> bool {
    let is_restated = zero.kind == Kind::Literal && zero.label == "0" && zero.detail.is_empty();
    is_restated
        && (matches!(value.label.as_str(), "\"" | "\"\"") || list_elements(value).is_some_and(<[Node]>::is_empty))
}
