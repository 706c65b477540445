//! Compares two versions of one method of a test class: whether it was edited, and how.

mod align;
pub mod annotations;
mod assertion;
mod body;
mod calls;
mod fields;
mod likeness;
mod quote;
mod repairs;
mod restate;
mod sameness;
mod syntax;
#[cfg(test)]
mod tests;

use suitescope_bytecode::normal::{Kind, Node, fingerprint, is_verbatim};
use suitescope_source::words;

use crate::result::ExpectedValue;
use crate::side::Located;
use crate::words::Repair;
use assertion::Assertion;
use body::Body;
use repairs::Found;

/// How a method was edited.
#[derive(Default)]
pub struct Repairs {
    /// Sorted.
    pub kinds: Vec<Repair>,
    pub expected_values: Vec<ExpectedValue>,
}

/// Whether the author changed it, and not only the compiler's output or the JUnit that it is written for.
pub fn is_edited(old: Located, new: Located) -> bool {
    !old.is_identical(new) && (annotations_differ(old, new) || bodies_differ(old, new))
}

/// Whether running it does nothing, as with a constructor that only calls the framework's.
pub fn is_empty(method: Located) -> bool {
    Body::compiled(method).tree.children.is_empty()
}

/// The edits that turned `old` into `new`, of at least one kind.
pub fn repairs(old: Located, new: Located) -> Repairs {
    let found = if bodies_differ(old, new) { edits_to_body(old, new) } else { Found::default() };
    let mut kinds = [found.structure, found.values].concat();
    if kinds.is_empty() || annotations_differ(old, new) {
        kinds.push(Repair::DataOrControlFlow);
    }
    kinds.sort_unstable();
    kinds.dedup();
    Repairs { kinds, expected_values: found.expected_values }
}

/// From source where that is known, as it tells best what the author did.
fn edits_to_body(old: Located, new: Located) -> Found {
    let between = |mut before: Body, after| {
        fields::respell(&mut before.tree, old, new);
        repairs::between(before, after)
    };
    let compiled = || between(Body::compiled(old), Body::compiled(new));
    let mut found = match Body::written(old).zip(Body::written(new)) {
        Some((before, after)) => without_respellings(between(before, after), compiled),
        None => compiled(),
    };
    if found.structure.is_empty() && found.values.is_empty() && only_assertions_differ(old, new) {
        found.structure.push(Repair::AssertionModified);
    }
    found
}

/// Source cannot tell that `2 * 3` and `LIMIT` are 6, and bytecode can. Where the two agree on all else, a kind of
/// changed value that only the source shows was a change of spelling.
fn without_respellings(mut written: Found, compiled: impl FnOnce() -> Found) -> Found {
    if written.values.is_empty() {
        return written;
    }
    let compiled = compiled();
    let confirmed = [compiled.structure, compiled.values].concat();
    let is_written = |kind: &Repair| written.structure.contains(kind) || written.values.contains(kind);
    if !confirmed.iter().all(|kind| *kind == Repair::AssertionModified || is_written(kind)) {
        return written;
    }
    written.values.retain(|kind| confirmed.contains(kind));
    if confirmed.contains(&Repair::AssertionModified) && !confirmed.contains(&Repair::ExpectedValueModified) {
        written.structure.push(Repair::AssertionModified);
    }
    if compiled.expected_values.is_empty() && !written.values.contains(&Repair::ExpectedValueModified) {
        written.expected_values.clear();
    }
    written
}

/// As when only a cast, or a field's name, has changed within them.
fn only_assertions_differ(old: Located, new: Located) -> bool {
    let (old, new) = (Body::compiled(old), Body::compiled(new));
    let (before, after) = (&old.tree.children, &new.tree.children);
    let is_kept =
        |(before, after): (&Node, &Node)| same(before, after, false) || Assertion::of(after, &new.calls).is_some();
    old.tree.detail == new.tree.detail && before.len() == after.len() && before.iter().zip(after).all(is_kept)
}

/// The same bytecode is no edit, and nor is the same source, which an inlined constant can give other bytecode.
fn bodies_differ(old: Located, new: Located) -> bool {
    if is_verbatim(old.place(), new.place()) || same(&Body::compiled(old).tree, &Body::compiled(new).tree, false) {
        return false;
    }
    Body::written(old).zip(Body::written(new)).is_none_or(|(old, new)| !same(&old.tree, &new.tree, false))
}

/// As with bodies, the same source is no edit.
fn annotations_differ(old: Located, new: Located) -> bool {
    annotations::of_method(old.place()) != annotations::of_method(new.place())
        && written_annotations(old).is_none_or(|old| Some(old) != written_annotations(new))
}

fn written_annotations(method: Located) -> Option<u64> {
    method.with_declaration(|own| fingerprint(&words(own.node.annotations().flat_map(|node| node.tokens()))))
}

/// `untyped` holds within the arguments of an assertion that moved to another JUnit, whose overloads differ.
fn same(old: &Node, new: &Node, untyped: bool) -> bool {
    let is_moved = calls::is_move_between_junits(old, new);
    old.kind == new.kind
        && old.label == new.label
        && (old.detail == new.detail || is_moved || (untyped && old.kind == Kind::Literal))
        && (old.conversions == new.conversions || is_moved || untyped)
        && old.children.len() == new.children.len()
        && old.children.iter().zip(&new.children).all(|(old, new)| same(old, new, untyped || is_moved))
}
