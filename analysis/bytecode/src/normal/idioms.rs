//! Undoes what javac spells out: boxing, string concatenation, array initialisers, iteration and null checks.

use suitescope_classfile::{ClassFile, Constant};

use super::names::{constant_literal, quoted};
use super::tree::{Kind, Node};

/// The label of a new array, whose children are its length and then its initial elements.
pub const ARRAY: &str = "[]";
const CONCATENATION: &str = "concat";
const BOXES: [&str; 9] = ["Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Number", "Short"];

/// Notes a cast or the like on a value, where it does not change the shape of the tree.
pub(super) fn converted(mut value: Node, conversion: &str) -> Node {
    value.conversions.push_str(conversion);
    value
}

/// Whether a discarded value is a statement of the source, and not a check for null before `x::method`.
pub(super) fn has_effect(value: &Node) -> bool {
    let is_null_check = matches!(
        (value.label.as_str(), value.callee()),
        ("getClass", Some(("java/lang/Object", _))) | ("requireNonNull", Some(("java/util/Objects", _)))
    );
    !is_null_check && value.descendants().any(|node| node.kind == Kind::Call)
}

/// Whether a store into `target` is an element of the initialiser of the array beneath it on the stack.
pub(super) fn fills(beneath: Option<&Node>, target: &Node) -> bool {
    let is_new_array = |node: &Node| node.kind == Kind::Other && node.label == ARRAY;
    is_new_array(target) && beneath.is_some_and(is_new_array)
}

/// What an accessor does, as if it were written in place.
pub(super) fn only_expression(mut body: Node) -> Node {
    match &mut body.children[..] {
        [only] if only.label == "return" && only.children.len() == 1 => only.children.remove(0),
        [_] => body.children.remove(0),
        _ => body,
    }
}

/// A Java `assert` starts by reading this flag.
pub(super) fn field(mut read: Node) -> Node {
    if read.label.ends_with("$assertionsDisabled") {
        read.detail.clear();
        read.children.truncate(0);
    }
    read
}

/// Boxing becomes a conversion and a builder a concatenation. What `for` and `try` call only steers control.
pub(super) fn call(mut call: Node) -> Node {
    let Some((owner, descriptor)) = call.callee() else { return call };
    let is_box = owner.strip_prefix("java/lang/").is_some_and(|name| BOXES.contains(&name));
    let is_builder = matches!(owner, "java/lang/StringBuilder" | "java/lang/StringBuffer");
    let is_unboxing = is_box && call.label.ends_with("Value") && descriptor.starts_with("()");
    let is_boxing = is_box && call.label == "valueOf" && descriptor.as_bytes().get(2) == Some(&b')');
    match call.label.as_str() {
        _ if is_boxing || is_unboxing => converted(call.children.pop().unwrap_or_default(), &call.detail),
        "toString" if is_builder && is_fresh_builder(&call.children[0]) => {
            let mut parts = Vec::new();
            let mut link = call.children.swap_remove(0);
            while link.label == "append" {
                parts.extend(link.children.pop());
                link = link.children.swap_remove(0);
            }
            parts.reverse();
            concatenated(parts)
        }
        "iterator" | "hasNext" | "next"
            if descriptor.contains("java/util/Iterator") || owner == "java/util/Iterator" =>
        {
            Node { kind: Kind::Control, ..call }
        }
        "addSuppressed" => Node { kind: Kind::Control, ..call },
        _ => call,
    }
}

/// Whether it is `new StringBuilder().append(..).append(..)`.
fn is_fresh_builder(mut link: &Node) -> bool {
    while link.label == "append" && link.arguments().len() == 1 {
        link = &link.children[0];
    }
    link.kind == Kind::Call && link.label == "new" && link.arguments().is_empty()
}

/// The concatenation that an `invokedynamic` makes. In its recipe, 1 stands for an operand and 2 for a constant.
pub(super) fn concatenation(class: &ClassFile, call_site: u16, operands: Vec<Node>) -> Node {
    let arguments = match class.pool.get(call_site) {
        Constant::Dynamic { bootstrap, .. } => class.bootstraps.get(usize::from(bootstrap)),
        _ => None,
    };
    let mut arguments = arguments.into_iter().flatten().skip(1);
    let Some(Constant::String(recipe)) = arguments.next().map(|&recipe| class.pool.get(recipe)) else {
        return concatenated(operands);
    };
    let mut constants = arguments.filter_map(|&index| constant_literal(class, index)).map(|literal| literal.value);
    let mut operands = operands.into_iter();
    let mut parts = Vec::new();
    for piece in class.pool.utf8(recipe).unwrap_or_default().split_inclusive(|byte| matches!(byte, 1 | 2)) {
        let (fixed, hole) = match piece {
            [fixed @ .., 1] => (fixed, operands.next()),
            [fixed @ .., 2] => (fixed, constants.next().map(|value| Node::new(Kind::Literal, value, Vec::new()))),
            fixed => (fixed, None),
        };
        parts.push(Node::new(Kind::Literal, quoted(fixed), Vec::new()));
        parts.extend(hole);
    }
    concatenated(parts)
}

fn concatenated(parts: Vec<Node>) -> Node {
    let is_empty_string = |part: &Node| part.kind == Kind::Literal && part.label == quoted(b"");
    let kept = parts.into_iter().filter(|part| !is_empty_string(part)).map(without_value_of);
    Node::new(Kind::Other, CONCATENATION, kept.collect())
}

/// Some versions of javac turn each operand into a string first.
fn without_value_of(mut part: Node) -> Node {
    match (part.label.as_str(), part.callee()) {
        ("valueOf", Some(("java/lang/String", _))) => part.children.pop().unwrap_or_default(),
        _ => part,
    }
}
