//! What the source of a test says, in the terms that several kinds of advice share.

use rustc_hash::FxHashMap;
use suitescope_profile::TestIndex;
use suitescope_source::{Method, Node, TokenKind, Word, words};

use crate::Suite;

/// Annotations that change neither what a test does nor when it runs.
const LABELS: [&str; 5] = ["DisplayName", "SuppressWarnings", "Override", "Deprecated", "Tag"];

impl Suite<'_> {
    /// Its source, unless bytes that the declared encoding could not decode have made different literals look alike.
    pub(super) fn legible(&self, row: TestIndex) -> Option<Method<'_>> {
        let is_garbled = |method: &Method| method.node.tokens().any(|token| token.text().contains('\u{fffd}'));
        self.source(row).filter(|method| !is_garbled(method))
    }

    /// Whether its text would mean the same in another class: it names no field, method or nested class of its own.
    pub(super) fn stands_alone(&self, row: TestIndex) -> bool {
        let (Some(method), Some(compiled)) = (self.source(row), self.declaration(row).compiled) else { return false };
        let names = self.classes.names_in_scope(compiled.class);
        let mut previous = "";
        let names_member = method.body().into_iter().flat_map(Node::tokens).any(|token| {
            let is_qualified = matches!(std::mem::replace(&mut previous, token.text()), "." | "::");
            let is_member = token.kind() == TokenKind::Name && names.contains(token.text().as_bytes());
            !is_qualified && (is_member || matches!(token.text(), "this" | "super" | "getClass"))
        });
        !names_member && method.parameters().next().is_none()
    }
}

/// The annotations that decide how a test runs, such as an expected exception or a source of arguments.
pub(super) fn annotations(method: Method<'_>) -> Vec<Word<'_>> {
    let counts = |annotation: &Node| {
        let name = annotation.field("name").and_then(|name| name.tokens().next_back()).map_or("", |token| token.text());
        !LABELS.contains(&name) && (name != "Test" || annotation.field("arguments").is_some())
    };
    words(method.node.annotations().filter(counts).flat_map(Node::tokens))
}

/// Whether `large` holds every statement of `small`, in order, with their locals paired one to one.
///
/// Returns the positions in `large` of those statements.
pub(super) fn embedding(small: Method, large: Method) -> Option<Vec<usize>> {
    let mut pairs = FxHashMap::default();
    let same_parameters = small.parameters().count() == large.parameters().count()
        && small.parameters().zip(large.parameters()).all(|(one, other)| pair_up(one, other, &mut pairs));
    same_parameters.then_some(())?;
    let mut rest = large.statements().enumerate();
    let find = |wanted| rest.find(|&(_, held)| pair_up(wanted, held, &mut pairs)).map(|(position, _)| position);
    small.statements().map(find).collect()
}

/// Whether two nodes read the same under `pairs`, which then gains the locals that they declare.
fn pair_up(one: Node, other: Node, pairs: &mut FxHashMap<u32, u32>) -> bool {
    let mut declared = Vec::new();
    let is_same = one.tokens().len() == other.tokens().len()
        && one.tokens().zip(other.tokens()).all(|(left, right)| match (left.kind(), right.kind()) {
            (TokenKind::Local(from), TokenKind::Local(to)) if left.declares() && right.declares() => {
                declared.push((from, to));
                true
            }
            (TokenKind::Local(from), TokenKind::Local(to)) => {
                pairs.get(&from) == Some(&to) || declared.contains(&(from, to))
            }
            (left_kind, right_kind) => left_kind == right_kind && left.value() == right.value(),
        });
    if is_same {
        pairs.extend(declared);
    }
    is_same
}

pub(super) fn quote<'f>(statements: impl IntoIterator<Item = Node<'f>>) -> Vec<String> {
    statements.into_iter().map(Node::one_line).collect()
}
