//! Whether a reader would call a part of the old body and a part of the new one the same.

use rustc_hash::FxHashMap;
use suitescope_bytecode::normal::{Kind, Node};

use super::assertion::Assertion;
use super::calls::Calls;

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
        let (before, after) = (old.expected(self.old_calls), new.expected(self.new_calls));
        // A value that one states may stand anywhere in the other: `assertTrue(s.contains("x"))`.
        let is_in_new =
            |&value: &&Node| is_implied(value, new) || new.whole.descendants().any(|n| self.equal(value, n));
        let is_in_old =
            |&value: &&Node| is_implied(value, old) || old.whole.descendants().any(|o| self.equal(o, value));
        let is_same_style = old.is_fluent() == new.is_fluent();
        let are_fluent = old.is_fluent() && new.is_fluent();
        match (&before[..], &after[..]) {
            ([], []) => are_fluent || old.implied().zip(new.implied()).is_none_or(|(a, b)| a == b),
            ([], _) if !are_fluent => after.iter().all(is_in_old),
            (_, []) if !are_fluent => before.iter().all(is_in_new),
            _ if is_same_style => {
                before.len() == after.len() && before.iter().zip(&after).all(|(old, new)| self.equal(old, new))
            }
            // Another library groups values in its own way: `containsExactly(1, 2)` for `asList(1, 2)`.
            _ => after.iter().all(is_in_old) || before.iter().all(is_in_new),
        }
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
