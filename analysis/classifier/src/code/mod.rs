//! Compares two versions of one method of a test class: whether it was edited, and how.

mod align;
pub mod annotations;
mod assertion;
mod body;
mod calls;
mod likeness;
mod repairs;
mod sameness;
mod syntax;
#[cfg(test)]
mod tests;

use suitescope_bytecode::normal::{Kind, Node, fingerprint};
use suitescope_source::words;

use crate::side::Located;
use crate::words::Repair;
use body::Body;

/// Whether the author changed it, and not only the compiler's output or the JUnit that it is written for.
pub fn is_edited(old: Located, new: Located) -> bool {
    !old.is_identical(new) && (annotations_differ(old, new) || bodies_differ(old, new))
}

/// Whether running it does nothing, as with a constructor that only calls the framework's.
pub fn is_empty(method: Located) -> bool {
    Body::compiled(method).tree.children.is_empty()
}

/// The kinds of edit that turned `old` into `new`, sorted; never empty.
pub fn repairs(old: Located, new: Located) -> Vec<Repair> {
    let mut kinds = Vec::new();
    if bodies_differ(old, new) {
        let written = Body::written(old).zip(Body::written(new));
        let (old, new) = written.unwrap_or_else(|| (Body::compiled(old), Body::compiled(new)));
        kinds = repairs::between(old, new);
    }
    if kinds.is_empty() || annotations_differ(old, new) {
        kinds.push(Repair::DataOrControlFlow);
    }
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

/// The same bytecode is no edit, and nor is the same source, which an inlined constant can give other bytecode.
fn bodies_differ(old: Located, new: Located) -> bool {
    if same(&Body::compiled(old).tree, &Body::compiled(new).tree, false) {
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
