//! Spells a value for a reader: as it is written, or else as well as its bytecode allows.

use suitescope_bytecode::normal::{ARRAY, Kind, Node};
use suitescope_source::JavaFile;

use super::assertion::Assertion;
use super::body::Body;
use super::restate::restated;

/// The most characters of one value.
const LIMIT: usize = 1_000;

/// The values that an assertion expects, or the one that its name implies, or else all of it.
pub(super) fn expectation(assertion: &Assertion, body: &Body) -> String {
    let plain = restated(assertion, &body.calls);
    let plain = plain.as_ref().map(Assertion::of_call);
    let assertion = plain.as_ref().unwrap_or(assertion);
    let values = assertion.expected(&body.calls);
    if !values.is_empty() {
        let values: Vec<_> = values.iter().map(|node| value(node, body)).collect();
        return format!("{}{}", if assertion.denies() { "not " } else { "" }, values.join(", "));
    }
    match assertion.implied() {
        Some("1") if assertion.is_about_truth() => "true".into(),
        Some("0") if assertion.is_about_truth() => "false".into(),
        Some(implied) => implied.into(),
        None => value(assertion.whole, body),
    }
}

/// On one line.
pub(super) fn value(node: &Node, body: &Body) -> String {
    let text = match written(node, body.file.as_deref()) {
        Some(text) => text.lines().map(str::trim).collect::<Vec<_>>().join(" "),
        None => rebuilt(node),
    };
    match text.char_indices().nth(LIMIT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// Where the source is known.
pub(super) fn line(node: &Node, body: &Body) -> Option<u32> {
    let before = body.file.as_ref()?.text().get(..node.span.start as usize)?;
    (!node.span.is_empty()).then(|| before.matches('\n').count() as u32 + 1)
}

fn written<'f>(node: &Node, file: Option<&'f JavaFile>) -> Option<&'f str> {
    file?.text().get(node.span.start as usize..node.span.end as usize).filter(|text| !text.is_empty())
}

/// Locals have no names in a tree, and operators are numbers, so `…` stands for both.
fn rebuilt(node: &Node) -> String {
    let list = |nodes: &[Node]| nodes.iter().map(rebuilt).collect::<Vec<_>>().join(", ");
    let member = |owner: &Node, name: &str| match rebuilt(owner) {
        this if this.is_empty() => name.to_owned(),
        owner => format!("{owner}.{name}"),
    };
    match (node.kind, &node.children[..]) {
        (Kind::Literal, _) if node.label.starts_with('"') => format!("{}\"", node.label),
        (Kind::Literal | Kind::Type, _) => node.label.clone(),
        (Kind::Call, [class, arguments @ ..]) if node.label == "new" => {
            format!("new {}({})", class.label, list(arguments))
        }
        (Kind::Call, [receiver, arguments @ ..]) => format!("{}({})", member(receiver, &node.label), list(arguments)),
        (Kind::Other, [_length, elements @ ..]) if node.label == ARRAY => format!("{{{}}}", list(elements)),
        (Kind::Other, [owner]) if let Some(field) = node.label.strip_prefix('.') => member(owner, field),
        _ if node.is_class_literal() => {
            format!("{}.class", node.label.trim_start_matches(|c: char| c.is_ascii_digit()))
        }
        _ => "…".into(),
    }
}
